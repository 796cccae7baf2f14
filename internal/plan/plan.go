// Package plan is the plan document: its types, and how it is rendered, read
// and edited. The markdown text is the plan; the types are a view of it.
package plan

import "strings"

// Plan is a whole plan file in format 1.
type Plan struct {
	Header Header
	Draft  Draft
	Record Record
}

// Header is the front matter.
type Header struct {
	Status    Status
	Consensus string // "reached in round 2 of 5", "not reached in 5 rounds" or "not reviewed"
	Mode      Mode
	Base      string // the commit that was planned against, if there was one
	Reviewed  string // the digest of the text as it left the loop
}

// Agreed reports whether the reviewers reached consensus.
func (h Header) Agreed() bool { return hasPrefixFold(h.Consensus, "reached") }

// Disputed reports whether they reviewed the plan and did not.
func (h Header) Disputed() bool { return hasPrefixFold(h.Consensus, "not reached") }

func hasPrefixFold(s, prefix string) bool { return strings.HasPrefix(strings.ToLower(s), prefix) }

// Status is what the status line displays. It grants nothing.
type Status string

// The statuses of a plan.
const (
	Pending  Status = "pending approval"
	Approved Status = "approved"
	Rejected Status = "rejected"
	Invalid  Status = "invalid"
)

// Mode is how much a plan must prove.
type Mode string

// Deliberate adds a pre-mortem and a test plan to Standard.
const (
	Standard   Mode = "standard"
	Deliberate Mode = "deliberate"
)

// Draft is what the Planner writes. Its tags are the schema that it writes to.
type Draft struct {
	Title        string       `json:"title" jsonschema:"a few words; names the file"`
	Breaks       string       `json:"breaks" jsonschema:"what stops working or behaves differently, and for whom"`
	Irreversible string       `json:"irreversible" jsonschema:"what cannot be undone"`
	Decisions    []string     `json:"decisions,omitempty" jsonschema:"what the approver must confirm or do, other than answer a question"`
	Context      string       `json:"context" jsonschema:"how the code works today, with citations"`
	Objectives   []string     `json:"objectives" jsonschema:"measurable end states"`
	Principles   []string     `json:"principles" jsonschema:"3 to 5"`
	Drivers      []string     `json:"drivers" jsonschema:"the top 3"`
	Options      []Option     `json:"options" jsonschema:"at least 2, exactly one chosen"`
	MustHave     []string     `json:"must_have"`
	MustNotHave  []string     `json:"must_not_have"`
	Tasks        []Task       `json:"tasks" jsonschema:"3 to 6"`
	Risks        []Risk       `json:"risks"`
	PreMortem    []Risk       `json:"pre_mortem,omitempty" jsonschema:"deliberate mode: 3 ways in which this has failed after shipping"`
	TestPlan     *TestPlan    `json:"test_plan,omitempty" jsonschema:"deliberate mode"`
	Verification Verification `json:"verification"`
	WhyChosen    string       `json:"why_chosen"`
	Consequences string       `json:"consequences"`
	FollowUps    string       `json:"follow_ups"`
}

// Option is one way to meet the objectives. Its letter is its position.
type Option struct {
	Name           string   `json:"name"`
	Chosen         bool     `json:"chosen,omitempty"`
	Pros           []string `json:"pros,omitempty"`
	Cons           []string `json:"cons,omitempty"`
	InvalidBecause string   `json:"invalid_because,omitempty" jsonschema:"only for an option that cannot work"`
}

// Task is one commit's worth of work.
type Task struct {
	ID        int         `json:"id" jsonschema:"from 1"`
	Title     string      `json:"title"`
	Files     []File      `json:"files" jsonschema:"every file that it touches, tests included"`
	DependsOn []int       `json:"depends_on,omitempty"`
	Work      string      `json:"work" jsonschema:"what and why, with no implementation"`
	OnError   string      `json:"on_error" jsonschema:"how the changed code behaves when something fails"`
	Criteria  []Criterion `json:"criteria"`
}

// File is a file that a task touches.
type File struct {
	Action Action `json:"action"`
	Citation
}

// Action is what a task does to a file.
type Action string

// The actions on a file.
const (
	EditFile   Action = "edit"
	CreateFile Action = "create"
	DeleteFile Action = "delete"
)

// Citation points at a file, or at lines of it.
type Citation struct {
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty"`
	To     int    `json:"to,omitempty" jsonschema:"the last line of a range"`
	Anchor string `json:"anchor,omitempty" jsonschema:"a few words copied exactly from that line"`
}

// Criterion says when work is done. Without a command it is checked by reading.
type Criterion struct {
	DoneWhen string `json:"done_when"`
	Run      string `json:"run,omitempty" jsonschema:"one shell line, run from the repository root"`
}

// Risk is something that can go wrong, and what is done about it.
type Risk struct {
	Risk       string `json:"risk"`
	Mitigation string `json:"mitigation"`
}

// TestPlan is deliberate mode's account of testing at each level.
type TestPlan struct {
	Unit          string `json:"unit"`
	Integration   string `json:"integration"`
	EndToEnd      string `json:"end_to_end"`
	Observability string `json:"observability"`
}

// Verification proves the merged result.
type Verification struct {
	Setup    string      `json:"setup,omitempty" jsonschema:"one shell line that prepares a fresh checkout"`
	Criteria []Criterion `json:"criteria"`
	Rollback string      `json:"rollback"`
}

// Record is what ralplan adds to the reviewed text.
type Record struct {
	StillOpen []string // a line under "Before you approve" for each open blocker
	Objection string
	Tension   string
	Synthesis string
	Roles     string
	Findings  []Outcome
}

// Outcome is a row of the review's table.
type Outcome struct {
	ID       string
	Finding  string
	Severity string
	Outcome  string
}

// Stands reports a finding that the plan's text does not answer: an open blocker, or a note.
func (o Outcome) Stands() bool {
	return hasPrefixFold(o.Outcome, "open") || hasPrefixFold(o.Outcome, "note")
}

// Edit is one change to the text of a plan.
type Edit struct {
	Section string `json:"section" jsonschema:"a heading, such as Risks or Task 3"`
	Find    string `json:"find,omitempty" jsonschema:"the shortest text that occurs once in that section; leave it out to replace, add or remove the whole section, heading included"`
	Replace string `json:"replace" jsonschema:"markdown in the plan's own format"`
}
