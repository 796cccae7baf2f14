package agent

import "time"

// Failure is why a turn gave no reply. It is never a verdict.
type Failure struct {
	Kind Kind
	// Message names the cause and the next step. It holds no key.
	Message string
	// ResetAt is when a usage limit ends, if that is known.
	ResetAt time.Time
}

// Kind says what can be done about a failure.
type Kind int

// The kinds of failure.
const (
	// Fatal will not pass until the user changes something: a bad key, an
	// unknown model, a refusal.
	Fatal Kind = iota
	// Passing may end by itself: a usage limit, or an outage that outlasted the
	// retries. The run pauses.
	Passing
	// Malformed is an answer that is no reply, such as prose or a cut-off
	// object. The role is told so and asked again.
	Malformed
)

func (f *Failure) Error() string {
	if f.ResetAt.IsZero() {
		return f.Message
	}
	return f.Message + " (resets " + f.ResetAt.Local().Format("Jan 2 15:04 MST") + ")"
}
