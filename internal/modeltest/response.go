package modeltest

import (
	"cmp"
	"fmt"
)

// response is a step, fitted to the tools that its request offered.
type response struct {
	id, model string
	text      string
	calls     []toolCall
	fault     Fault
	usage     Usage
}

type toolCall struct {
	tool
	id, args string
}

func newResponse(id string, r Request, step Step) response {
	out := response{id: id, model: r.Model, text: cmp.Or(step.Text, faultTexts[step.Fault]), fault: step.Fault}
	add := func(t tool, args []byte) {
		if len(args) == 0 {
			args = []byte("{}")
		}
		if t.Strict && r.Protocol != Messages {
			args = withNulls(args, t.schema)
		}
		out.calls = append(out.calls, toolCall{t, fmt.Sprintf("%s_%d", id, len(out.calls)), string(args)})
		out.usage.Output += len(args) / bytesPerToken
	}
	for _, call := range step.Calls {
		add(r.resolve(call.Tool), call.Args)
	}
	if step.Reply != nil {
		if t, ok := r.replyTool(step.Reply); ok {
			add(t, step.Reply)
		} else {
			out.text += string(withNulls(step.Reply, r.format))
		}
	}
	out.usage.Output += len(out.text)/bytesPerToken + 1
	return out
}
