package repo

import (
	"bytes"
	"strings"
)

// maxPlaces is as many as a word has bits.
const maxPlaces = 64

// needle is a row of places, each of which takes any of some bytes. It is far
// quicker to find than a pattern.
type needle struct {
	length int
	// fits has, for each byte, a bit for each place that takes it.
	fits [256]uint64
	// anchors are the bytes of the rarest place, if leaping to them is the quicker way.
	anchors     string
	anchorPlace int
	// cost is a guess, in steps for each byte of a file.
	cost float64
}

func newNeedle(places row) *needle {
	const stepsInLeap, stepsInHit, maxAnchors = 10, 100, 3
	n := &needle{length: min(len(places), maxPlaces)}
	n.cost = 1 / float64(n.length)
	chance := 1.0
	for i, place := range places[:n.length] {
		for _, c := range []byte(place) {
			n.fits[c] |= 1 << i
		}
		share := shareOf(place)
		if chance *= share; len(place) <= maxAnchors && share*stepsInLeap < n.cost {
			n.anchors, n.anchorPlace, n.cost = place, i, share*stepsInLeap
		}
	}
	n.cost += chance * stepsInHit
	return n
}

// shareOf guesses how much of source code is made of these bytes.
func shareOf(place string) float64 {
	const commonFirst = " e\tt\nr,nai0os()c.lud/fpxm1g=\"h_v:b{}2ySATRIEC"
	share := 0.0
	for _, c := range []byte(place) {
		if rank := strings.IndexByte(commonFirst, c); rank >= 0 {
			share += 0.3 / float64(rank+3)
		} else {
			share += 0.002
		}
	}
	return min(share, 1)
}

// each calls found with the start of every occurrence, in no certain order.
func (n *needle) each(data []byte, found func(at int)) {
	if n.anchors == "" {
		n.step(data, found)
	}
	last := len(data) - n.length
	for _, anchor := range []byte(n.anchors) {
		for at := 0; at <= last; at++ {
			skip := bytes.IndexByte(data[at+n.anchorPlace:last+n.anchorPlace+1], anchor)
			if skip < 0 {
				break
			}
			if at += skip; n.begins(data[at:]) {
				found(at)
			}
		}
	}
}

// step reads each window from its end, and moves past the first byte that makes
// what it has read fit nowhere in the needle (Navarro and Raffinot's BNDM, simplified).
func (n *needle) step(data []byte, found func(at int)) {
	for end := n.length - 1; end < len(data); end += n.length {
		first := end - n.length + 1
		for places := n.fits[data[end]]; places != 0; places = places >> 1 & n.fits[data[end]] {
			if end == first {
				found(first)
				break
			}
			end--
		}
	}
}

func (n *needle) begins(data []byte) bool {
	for i, c := range data[:n.length] {
		if n.fits[c]>>i&1 == 0 {
			return false
		}
	}
	return true
}
