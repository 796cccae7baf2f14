package web

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// right is what a key allows. Each includes the one before.
type right int

const (
	none   right = iota
	review       // read, comment and revise
	decide       // approve and reject
)

// ticketLife is how long a browser may take to start.
const ticketLife = 2 * time.Minute

// policy lets the page load its own files and nothing else, and makes the
// browser refuse any string as markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

var (
	errNoKey      = errors.New("this link is not valid, or no longer; run ralplan open again")
	errTicketUsed = errors.New("this link was good for one use and has been used twice, so it is withdrawn; run ralplan open again")
	errNoRight    = errors.New("this link cannot approve or reject; run ralplan approve or ralplan open in your own terminal")
)

// keys are the secrets that have been handed out. They are kept by their
// hashes, so that the time of a look-up tells nothing.
type keys struct {
	mu      sync.Mutex
	rights  map[hash]right
	tickets map[hash]*ticket
}

type hash = [sha256.Size]byte

func hashOf(secret string) hash { return sha256.Sum256([]byte(secret)) }

// ticket stands in for a key in a browser's arguments, which other users can read.
type ticket struct {
	expires time.Time
	key     string // set once it has been redeemed
}

func newKeys() *keys { return &keys{rights: map[hash]right{}, tickets: map[hash]*ticket{}} }

func (k *keys) issue(r right) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	key := rand.Text()
	k.rights[hashOf(key)] = r
	return key
}

// issueTicket also returns a function that withdraws the ticket, if it is still unused.
func (k *keys) issueTicket() (string, func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	secret, t := rand.Text(), &ticket{expires: time.Now().Add(ticketLife)}
	k.tickets[hashOf(secret)] = t
	return secret, func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		t.expires = time.Time{}
	}
}

// redeem trades a ticket for a key. A second use means that someone else has
// seen the ticket, and either may have come first, so both lose.
func (k *keys) redeem(secret string) (string, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	t := k.tickets[hashOf(secret)]
	if t == nil || time.Now().After(t.expires) {
		return "", errNoKey
	}
	if t.key != "" {
		delete(k.rights, hashOf(t.key))
		return "", errTicketUsed
	}
	t.key = rand.Text()
	k.rights[hashOf(t.key)] = decide
	return t.key, nil
}

// rightOf reads a header, since a cookie would go to every other port of this machine.
func (k *keys) rightOf(r *http.Request) right {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.rights[hashOf(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))]
}

// Link returns an address to print. Only one that a person alone will see may decide.
func (s *Server) Link(mayDecide bool) string {
	if mayDecide {
		return s.address("key", s.keys.issue(decide))
	}
	return s.address("key", s.keys.issue(review))
}

// address puts the secret in the fragment, which a browser sends to no server.
func (s *Server) address(name, secret string) string {
	return "http://" + s.listener.Addr().String() + "/#" + name + "=" + secret
}

func (s *Server) redeem(_ *http.Request, ticket string) (string, error) { return s.keys.redeem(ticket) }

func (s *Server) needs(needed right, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch held := s.keys.rightOf(r); {
		case held == none:
			refuse(w, http.StatusUnauthorized, errNoKey)
		case held < needed:
			refuse(w, http.StatusForbidden, errNoRight)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// guard turns away other sites, also under a name that has been pointed at this machine.
func (s *Server) guard(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		switch {
		case r.Host != "127.0.0.1:"+port && r.Host != "localhost:"+port:
			refuse(w, http.StatusForbidden, errors.New("this page answers only at 127.0.0.1:"+port))
		case r.Method != http.MethodGet && r.Header.Get("Origin") != "http://"+r.Host:
			refuse(w, http.StatusForbidden, errors.New("this request does not come from the review page"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
