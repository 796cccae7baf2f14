package agent

// Usage is tokens and money. Input counts only what no cache held or took.
type Usage struct {
	Input      int64   `json:"input_tokens"`
	Output     int64   `json:"output_tokens"`
	CacheRead  int64   `json:"cache_read_tokens"`
	CacheWrite int64   `json:"cache_write_tokens"`
	Cost       float64 `json:"cost_usd"`
	// Unpriced means that Cost leaves out tokens whose price is unknown.
	Unpriced bool `json:"unpriced,omitempty"`
}

// Inclusive converts from OpenAI's count of input, which includes the cache's.
func Inclusive(input, read, written, output int64) Usage {
	return Usage{Input: max(input-read-written, 0), CacheRead: read, CacheWrite: written, Output: output}
}

// Add returns the sum of two usages.
func (u Usage) Add(more Usage) Usage {
	return Usage{
		Input:      u.Input + more.Input,
		Output:     u.Output + more.Output,
		CacheRead:  u.CacheRead + more.CacheRead,
		CacheWrite: u.CacheWrite + more.CacheWrite,
		Cost:       u.Cost + more.Cost,
		Unpriced:   u.Unpriced || more.Unpriced,
	}
}

// Tokens is every token read or written.
func (u Usage) Tokens() int64 { return u.Input + u.Output + u.CacheRead + u.CacheWrite }
