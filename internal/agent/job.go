package agent

import "errors"

// ErrNotInstalled means that an agent client is not on the PATH.
var ErrNotInstalled = errors.New("not installed")

// Job is a task for a worker, which may change files inside Dir and its Cache alone.
type Job struct {
	Dir   string
	Cache string // a folder for build caches, which its commands may also write; may be ""
	Model string // "" is the client's default
	Brief string
	// Env is what the worker's commands may see, as NAME=VALUE. The client itself
	// also gets what it needs to log in.
	Env []string
	// Activity hears of each thing that the worker does, Spent of usage that has
	// not been reported before, and Said of its last words.
	Said     func(string)
	Activity func(string)
	Spent    func(Usage)
}
