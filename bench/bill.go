package main

import (
	"time"

	"ralplan/internal/modeltest"
)

// The price of a token, where fresh input is 1.
const (
	cacheWriteWeight = 1.25
	cacheReadWeight  = 0.1
	outputWeight     = 5
)

// The speed of the simulated model. Input that a cache holds takes no time.
const (
	perRequest     = 1500 * time.Millisecond
	perInputToken  = time.Second / 5000
	perOutputToken = time.Second / 60
)

// bill is the tokens of each request of a run.
type bill []modeltest.Usage

// charge replays a run on the simulated clock, by which cache entries expire.
// The harness's own time is left out of it, which is kind to a slow harness.
func charge(exchanges []modeltest.Exchange) bill {
	var b bill
	var cache modeltest.Cache
	for _, exchange := range exchanges {
		usage := cache.Charge(exchange.Request, time.Time{}.Add(b.time()))
		usage.Output = exchange.Usage.Output
		b = append(b, usage)
	}
	return b
}

func (b bill) total() modeltest.Usage {
	var sum modeltest.Usage
	for _, u := range b {
		sum.Input += u.Input
		sum.CacheRead += u.CacheRead
		sum.CacheWrite += u.CacheWrite
		sum.Output += u.Output
	}
	return sum
}

func (b bill) cost() float64 {
	u := b.total()
	return float64(u.Input) + cacheWriteWeight*float64(u.CacheWrite) + cacheReadWeight*float64(u.CacheRead) + outputWeight*float64(u.Output)
}

func (b bill) time() time.Duration {
	u := b.total()
	return time.Duration(len(b))*perRequest + time.Duration(u.Input+u.CacheWrite)*perInputToken + time.Duration(u.Output)*perOutputToken
}
