package claude

import "ralplan/internal/agent"

// apiUsage is the running count of one response.
type apiUsage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
}

// modelUsage is the client's total for one model.
type modelUsage struct {
	InputTokens, OutputTokens                      int64
	CacheReadInputTokens, CacheCreationInputTokens int64
	CostUSD                                        float64
	CostBasis                                      string
}

// meter reports tokens as they are spent. The client names their cost only at its end.
type meter struct {
	spend func(agent.Usage)
	// response and total are what has been reported so far.
	response, total agent.Usage
}

func (m *meter) start(u apiUsage) {
	m.response = agent.Usage{}
	m.update(u)
}

func (m *meter) update(u apiUsage) {
	more := beyond(agent.Usage{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}, m.response)
	m.response = m.response.Add(more)
	m.report(more)
}

// settle reports the cost, and the tokens of any response that was not streamed.
func (m *meter) settle(models map[string]modelUsage) {
	var total agent.Usage
	for _, u := range models {
		usage := agent.Usage{Input: u.InputTokens, Output: u.OutputTokens, CacheRead: u.CacheReadInputTokens, CacheWrite: u.CacheCreationInputTokens}
		if usage.Unpriced = u.CostBasis == "unknown"; !usage.Unpriced {
			usage.Cost = u.CostUSD
		}
		total = total.Add(usage)
	}
	m.report(beyond(total, m.total))
}

// abandon admits that a client which was cut short never named its cost.
func (m *meter) abandon() {
	m.report(agent.Usage{Unpriced: m.total.Tokens() > 0})
}

func (m *meter) report(more agent.Usage) {
	if more != (agent.Usage{}) {
		m.total = m.total.Add(more)
		m.spend(more)
	}
}

// beyond is the part of u that reported does not cover.
func beyond(u, reported agent.Usage) agent.Usage {
	return agent.Usage{
		Input:      max(u.Input-reported.Input, 0),
		Output:     max(u.Output-reported.Output, 0),
		CacheRead:  max(u.CacheRead-reported.CacheRead, 0),
		CacheWrite: max(u.CacheWrite-reported.CacheWrite, 0),
		Cost:       max(u.Cost-reported.Cost, 0),
		Unpriced:   u.Unpriced,
	}
}
