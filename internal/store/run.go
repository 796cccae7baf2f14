package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/consensus"
	"ralplan/internal/repo"
)

// Run is a journal, folded.
type Run struct {
	ID      string
	Start   Start
	Casting Casting
	State   *consensus.State
	// Turns are those begun so far. Only the last may be unanswered.
	Turns []Turn
	Pause string
	Plan  string // the path of the plan file, once there is one
	End   *End

	Began, Updated time.Time

	written []File
}

// Turn is a turn and what it took, failed attempts included.
type Turn struct {
	consensus.Turn
	Player  Player
	Lookups []repo.Lookup
	Usage   agent.Usage
}

// Usage is what the whole run has taken.
func (r *Run) Usage() agent.Usage {
	var total agent.Usage
	for _, turn := range r.Turns {
		total = total.Add(turn.Usage)
	}
	return total
}

// Answered returns the turns that have their reply.
func (r *Run) Answered() []Turn { return r.Turns[:len(r.State.Events)] }

// due returns the record of the turn that is due, which it adds if need be.
func (r *Run) due() *Turn {
	turn, _ := r.State.Next()
	if len(r.Turns) < turn.Number {
		r.Turns = append(r.Turns, Turn{Turn: turn})
	}
	record := &r.Turns[turn.Number-1]
	record.Player = r.Casting.Players[turn.Role]
	return record
}

func (r *Run) apply(entry Entry) error {
	r.Updated = entry.At
	switch {
	case entry.Start != nil && entry.Start.Format > format:
		return fmt.Errorf("it is in format %d, from a later ralplan; upgrade to open it", entry.Start.Format)
	case (entry.Start == nil) == (r.State == nil):
		return errors.New("a journal has one start, on its first line")
	case entry.Start != nil:
		r.Start, r.Casting, r.Began = *entry.Start, entry.Start.Casting, entry.At
		r.State = consensus.New(entry.Start.Terms)
	case entry.Casting != nil:
		r.Casting = *entry.Casting
	case entry.Pause != "":
		r.Pause = entry.Pause
	case entry.Save != nil:
		r.Plan, r.written = entry.Save.Path, append(r.written, *entry.Save)
	case entry.End != nil:
		r.End, r.Pause = entry.End, ""
	default:
		return r.applyToTurn(entry)
	}
	return nil
}

func (r *Run) applyToTurn(entry Entry) error {
	if _, open := r.State.Next(); !open {
		return errors.New("the loop has ended already")
	}
	turn := r.due()
	r.Pause = ""
	switch {
	case entry.Looked != nil:
		turn.Lookups = append(turn.Lookups, *entry.Looked)
	case entry.Spent != nil:
		turn.Usage = turn.Usage.Add(*entry.Spent)
	case entry.Event != nil:
		return r.State.Apply(*entry.Event)
	}
	return nil
}

// Load folds a run's journal. It takes no lock, so it can follow a live run.
func (s Store) Load(id string) (*Run, error) {
	run, _, err := s.load(id)
	return run, err
}

// load also returns the length of the whole lines. What follows them is a write
// that a crash or a full disk cut short, and never counted.
func (s Store) load(id string) (*Run, int64, error) {
	path := s.runFile(id, journalSuffix)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || strings.ContainsAny(id, `/\`) {
		return nil, 0, fmt.Errorf("there is no run %q here; `ralplan status` shows the latest", id)
	} else if err != nil {
		return nil, 0, err
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	run := &Run{ID: id}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var entry Entry
		if err = json.Unmarshal(line, &entry); err == nil {
			err = run.apply(entry)
		}
		if err != nil {
			return nil, 0, fmt.Errorf("cannot read %s at line %d: %w (the lines before it are whole, and can be resumed alone)", path, number, err)
		}
	}
	if run.State == nil {
		return nil, 0, fmt.Errorf("the journal %s is empty; delete it and plan again", path)
	}
	return run, int64(len(data)), nil
}

// ending returns a run's End, reading only the tail of its journal.
func (s Store) ending(id string) *End {
	file, err := os.Open(s.runFile(id, journalSuffix))
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	tail := make([]byte, min(info.Size(), 1024))
	_, _ = file.ReadAt(tail, info.Size()-int64(len(tail)))
	tail, whole := bytes.CutSuffix(tail, []byte("\n"))
	var entry Entry
	if !whole || json.Unmarshal(tail[bytes.LastIndexByte(tail, '\n')+1:], &entry) != nil {
		return nil
	}
	return entry.End
}
