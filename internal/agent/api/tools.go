package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"ralplan/internal/agent"
	"ralplan/internal/repo"
)

const (
	// replyTool takes the reply, which so needs no request of its own. It is a
	// tool, not an output format, because the schema of all the roles is more
	// than Anthropic compiles to a grammar, and because local servers cannot
	// call tools while they hold their output to a format.
	replyTool = "reply"
	maxCalls  = 32 // in one step
)

// tool is a tool as it is declared to a model.
type tool struct {
	name, description string
	schema            json.RawMessage // raw, because the order of properties is the order of thought
	tokens            int
}

// toolsFor returns the tools, which are the same for every role.
func toolsFor(brief agent.Brief) ([]tool, error) {
	reply := repo.Tool{Name: replyTool, Description: "Give your reply and end your turn. Fill in only the property that your turn names.", Schema: brief.Schema}
	var tools []tool
	for _, t := range slices.Concat(repo.Tools(), []repo.Tool{reply}) {
		schema, err := json.Marshal(t.Schema)
		if err != nil {
			return nil, err
		}
		tools = append(tools, tool{t.Name, t.Description, schema, estimate(t.Name + t.Description + string(schema))})
	}
	return tools, nil
}

// lookUp runs a step's calls at once. A call that fails is the model's to mend.
func lookUp(ctx context.Context, request agent.Request, calls []call, window int) {
	var group sync.WaitGroup
	for i := range calls {
		c := &calls[i]
		if i >= maxCalls {
			c.result, c.failed = fmt.Sprintf("Not run: at most %d calls at a time.", maxCalls), true
			continue
		}
		group.Go(func() {
			result, err := request.Repo.Look(ctx, c.lookup())
			if err != nil {
				result, c.failed = err.Error(), true
			}
			c.result = clip(result, window)
		})
	}
	group.Wait()
	for _, c := range calls {
		if !c.failed {
			request.Observer.Looked(c.lookup())
		}
	}
}

func (c call) lookup() repo.Lookup {
	return repo.Lookup{Tool: c.name, Args: json.RawMessage(cmp.Or(c.args, "{}"))}
}
