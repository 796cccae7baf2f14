package claude

import (
	"encoding/json"
	"strings"
	"sync"

	"ralplan/internal/agent"
)

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
	Mark *mark  `json:"cache_control,omitempty"`
}

type mark struct {
	Type string `json:"type"`
}

// layout keeps the end of the last brief within the lookback of the next one.
// When the shared part grows by too many blocks they are sent as one, from then on.
type layout struct {
	mu sync.Mutex
	// joined says, for each block sent so far, whether it goes with the one before.
	joined []bool
}

// arrange returns a brief as blocks. The client uses three of the API's four
// cache marks, and ours goes on the end of the shared part.
func (l *layout) arrange(brief agent.Brief, marked bool) []block {
	l.mu.Lock()
	defer l.mu.Unlock()
	sent := len(l.joined)
	crowded := sent > 0 && len(brief.Shared)-sent >= agent.Lookback
	var blocks []block
	for i, shared := range brief.Shared {
		if i >= sent {
			l.joined = append(l.joined, crowded && i > sent)
		}
		switch {
		case strings.TrimSpace(shared.Text) == "": // the API refuses it
		case l.joined[i] && len(blocks) > 0:
			blocks[len(blocks)-1].Text += shared.Text + "\n\n"
		default:
			blocks = append(blocks, textBlock(shared.Text+"\n\n"))
		}
	}
	if marked && len(blocks) > 0 {
		blocks[len(blocks)-1].Mark = &mark{Type: "ephemeral"}
	}
	return append(blocks, lastBlock(brief.Own))
}

func textBlock(text string) block { return block{Type: "text", Text: text} }

// lastBlock keeps the client from taking text that starts with a slash for a command.
func lastBlock(text string) block {
	if strings.HasPrefix(strings.TrimSpace(text), "/") {
		text = "Your brief:\n\n" + text
	}
	return textBlock(text)
}

// message is the line of input that holds a user's message.
func message(blocks []block) string {
	content, _ := json.Marshal(blocks) // strings always encode
	return `{"type":"user","message":{"role":"user","content":` + string(content) + "}}\n"
}

// initialize is the line of input that sets the reply's schema. As an argument
// it would not get through the command line of npm's launcher on Windows.
func initialize(schema []byte) string {
	return `{"type":"control_request","request_id":"schema","request":{"subtype":"initialize","jsonSchema":` + string(schema) + "}}\n"
}
