package modeltest

import (
	"encoding/json"
	"fmt"
)

// Script plays the model. The server calls it for one request at a time.
type Script func(Request) Step

// Step is one response of the model, in no protocol's form.
type Step struct {
	Text  string
	Calls []Call
	// Reply is a final structured answer, such as {"critic": {...}}. It is sent as
	// a call if a tool takes such an object, and as text otherwise.
	Reply json.RawMessage
	Fault Fault
}

// Call is a call of a tool. A short name finds its MCP tool: "read" becomes
// "mcp__server__read". A tool that is not on offer is called all the same.
type Call struct {
	Tool string
	Args json.RawMessage // a JSON string for a free-form tool
}

// Say is a step of plain text.
func Say(text string) Step { return Step{Text: text} }

// Reply is the final answer {name: value}.
func Reply(name string, value any) Step {
	return Step{Reply: encode(object{name: value})}
}

// Use is a step that calls tools side by side.
func Use(calls ...Call) Step { return Step{Calls: calls} }

// Tool builds a call from alternating argument names and values.
func Tool(name string, pairs ...any) Call {
	args := object{}
	for i := 0; i < len(pairs); i += 2 {
		args[fmt.Sprint(pairs[i])] = pairs[i+1]
	}
	return Call{Tool: name, Args: encode(args)}
}

// Fail is a step that goes wrong.
func Fail(fault Fault) Step { return Step{Fault: fault} }

// Steps plays its steps in order, one a request, and then repeats the last.
func Steps(steps ...Step) Script {
	next := 0
	return func(Request) Step {
		step := steps[min(next, len(steps)-1)]
		next++
		return step
	}
}
