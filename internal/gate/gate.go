// Package gate judges a request with no model: whether it is concrete enough
// to run, whether it is high risk, and whether a prompt starts an execution
// mode. All that it knows of a language is in that language's file in words/.
package gate

// Verdict is what the gate makes of a request.
type Verdict struct {
	Concrete bool     // it has a target and an end state
	HighRisk bool     // it calls for deliberate mode
	Trivial  bool     // planning it is probably not worth the tokens
	Reasons  []string // short phrases that quote the request
}

// Judge says whether a request is concrete and whether it is high risk, and why.
func Judge(request string) Verdict {
	r := read(request)
	clauses := r.shape()
	concrete, reasons := r.concreteness(clauses)
	risks := r.risks()
	for _, risk := range risks {
		reasons = append(reasons, "high risk: "+risk)
	}
	return Verdict{
		Concrete: concrete,
		HighRisk: len(risks) > 0,
		Trivial:  len(risks) == 0 && trivial(clauses),
		Reasons:  reasons,
	}
}

// Risks says why a request is high risk, such as `payments ("결제")`, or nothing
// if it is not.
func Risks(request string) []string {
	return read(request).risks()
}
