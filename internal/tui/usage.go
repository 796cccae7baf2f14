package tui

import (
	"fmt"

	"ralplan/internal/agent"
	"ralplan/internal/consensus"
	"ralplan/internal/planning"
)

// Spending reads "48.2k tokens · 71% cached · $0.12", and is empty before any is spent.
func Spending(u agent.Usage) string {
	if u.Tokens() == 0 {
		return ""
	}
	return dotted(tokens(u.Tokens())+" tokens", cacheHits(u)+" cached", money(u))
}

func tokens(n int64) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 999_950:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return fmt.Sprintf("%.2fM", float64(n)/1e6)
}

// cacheHits is the share of the input that a cache held.
func cacheHits(u agent.Usage) string {
	return fmt.Sprintf("%d%%", 100*u.CacheRead/max(u.Tokens()-u.Output, 1))
}

func money(u agent.Usage) string {
	switch {
	case u.Unpriced && u.Cost == 0:
		return "price unknown"
	case u.Unpriced:
		return fmt.Sprintf("$%.2f + unknown", u.Cost)
	case u.Cost > 0 && u.Cost < 0.005:
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", u.Cost)
}

// cost adds what each role took. A host reports no usage, and gets no table.
func (s *sheet) cost(report planning.Report) {
	if report.Usage.Tokens() == 0 {
		return
	}
	priceWidth := max(len(money(report.Usage.Usage)), len("<$0.01"))
	for _, u := range report.Usage.ByRole {
		priceWidth = max(priceWidth, len(money(u)))
	}
	figures := func(input, cached, output, price string) string {
		return fmt.Sprintf("%8s%8s%8s  %*s", input, cached, output, priceWidth, price)
	}
	row := func(name string, u agent.Usage) words {
		return padded(in(plain, "  "+name), 11).and(plain, figures(tokens(u.Tokens()-u.Output), cacheHits(u), tokens(u.Output), money(u)))
	}
	s.gap()
	s.line(0, padded(in(bold, "Cost"), 11).and(faint, figures("input", "cached", "output", "USD")))
	for _, role := range consensus.Planning.Roles() {
		if u, spent := report.Usage.ByRole[role]; spent {
			s.line(0, row(role.Title(), u).and(faint, "  "+report.Source.Casting.Players[role].Spec))
		}
	}
	if len(report.Usage.ByRole) > 1 {
		s.line(0, row("Total", report.Usage.Usage))
	}
}
