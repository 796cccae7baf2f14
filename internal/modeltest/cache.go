package modeltest

import (
	"crypto/sha256"
	"encoding/json"
	"strings"
	"time"
)

// The rules of Anthropic's prompt cache.
const (
	maxMarks       = 4
	lookback       = 20   // blocks searched from each mark, its own included
	smallestCached = 1024 // tokens
)

const bytesPerToken = 4

// Block is a tool, a piece of the system prompt or a piece of a message.
type Block struct {
	JSON string // canonical, without its mark
	// Mark is how long the prompt up to here is to be cached; 0 without a mark.
	Mark time.Duration
	// Deferred tools are named to the API, but are no part of the prompt.
	Deferred bool
}

func newBlock(raw json.RawMessage) Block {
	var fields object
	if json.Unmarshal(raw, &fields) != nil {
		return Block{JSON: string(raw)}
	}
	var block Block
	if mark, ok := fields["cache_control"].(object); ok {
		block.Mark = 5 * time.Minute
		if mark["ttl"] == "1h" {
			block.Mark = time.Hour
		}
	}
	delete(fields, "cache_control")
	block.JSON, block.Deferred = string(encode(fields)), fields["defer_loading"] == true
	return block
}

// Usage is the tokens of one request, at four bytes of JSON a token.
type Usage struct {
	Input, CacheRead, CacheWrite, Output int
}

// Cache is a provider's prompt cache. The zero value is empty.
type Cache struct {
	entries map[[sha256.Size]byte]cacheEntry
}

type cacheEntry struct {
	used time.Time
	life time.Duration
}

// Charge splits a request's input into fresh, read and written tokens. Messages
// caches only what is marked, for as long as the mark buys. The other protocols
// cache every prefix, and charge nothing for writing.
func (c *Cache) Charge(r Request, now time.Time) Usage {
	if c.entries == nil {
		c.entries = map[[sha256.Size]byte]cacheEntry{}
	}
	prefixes := prefixesOf(r)
	read, written, total := 0, 0, 0
	for i, p := range prefixes {
		total = p.tokens
		for j := i; p.mark > 0 && j >= 0 && j > i-lookback; j-- {
			if entry, ok := c.entries[prefixes[j].key]; ok && now.Sub(entry.used) <= entry.life {
				c.entries[prefixes[j].key] = cacheEntry{now, entry.life}
				read = max(read, prefixes[j].tokens)
				break
			}
		}
	}
	for _, p := range prefixes {
		if p.mark > 0 && p.tokens >= smallestCached {
			c.entries[p.key] = cacheEntry{now, p.mark}
			written = p.tokens - read
		}
	}
	if r.Protocol != Messages {
		written = 0
	}
	return Usage{Input: total - read - written, CacheRead: read, CacheWrite: written}
}

// prefix is a prompt up to the end of one of its blocks.
type prefix struct {
	key    [sha256.Size]byte
	tokens int
	mark   time.Duration
}

func prefixesOf(r Request) []prefix {
	var prefixes []prefix
	key, size := sha256.Sum256([]byte(r.Model)), 0
	for _, block := range r.Blocks {
		// Claude Code's billing line differs by conversation, and the API sets it aside.
		if block.Deferred || strings.HasPrefix(block.JSON, `{"text":"x-anthropic-billing-header`) {
			continue
		}
		key, size = sha256.Sum256(append(key[:], block.JSON...)), size+len(block.JSON)
		if r.Protocol != Messages {
			block.Mark = 5 * time.Minute
		}
		prefixes = append(prefixes, prefix{key, size / bytesPerToken, block.Mark})
	}
	return prefixes
}
