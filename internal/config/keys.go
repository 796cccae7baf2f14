package config

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"ralplan/internal/text"
)

const maxGuidance = 16 << 10

// key is one setting. Files, variables and flags all give their value as text,
// so each is checked in one place.
type key struct {
	name string
	// project lets a repository's file set it. What chooses where code and keys
	// go, what is spent or what is run is the user's alone.
	project bool
	set     func(s *Settings, value string) error
}

// keys lists the settings in the order in which a layer applies them.
func keys() []key {
	list := []key{
		{"backend", false, setBackend},
		{"base_url", false, setBaseURL},
		{"budget", false, setBudget},
		{"context_window", false, func(s *Settings, v string) error { return setCount(&s.ContextWindow, v, 4096, 10_000_000) }},
		{"max_rounds", true, func(s *Settings, v string) error { return setCount(&s.MaxRounds, v, 1, 20) }},
		{"timeout", true, func(s *Settings, v string) error { return setDuration(&s.Timeout, v) }},
		{"check.off", true, func(s *Settings, v string) error { s.Check.Off = words(strings.ToLower(v)); return nil }},
		{"execute.worker", false, func(s *Settings, v string) error { s.Execute.Worker = v; return nil }},
		{"execute.workers", true, func(s *Settings, v string) error { return setCount(&s.Execute.Workers, v, 1, 32) }},
		{"execute.env", false, setEnv},
		{"execute.check_timeout", true, func(s *Settings, v string) error { return setDuration(&s.Execute.CheckTimeout, v) }},
	}
	for _, role := range Roles {
		list = append(list,
			key{role + ".backend", false, func(s *Settings, v string) error { s.Role(role).Backend = v; return nil }},
			key{role + ".guidance", true, func(s *Settings, v string) error { return addGuidance(s.Role(role), v) }})
	}
	return list
}

// variable is the key's name in the environment.
func (k key) variable() string {
	return "RALPLAN_" + strings.ToUpper(strings.ReplaceAll(strings.TrimSuffix(k.name, ".backend"), ".", "_"))
}

// findKey also takes a key as its flag spells it: max-rounds, critic.
func findKey(name string) (key, error) {
	canonical := strings.ReplaceAll(strings.ToLower(name), "-", "_")
	var names []string
	for _, k := range keys() {
		if k.name == canonical || k.name == canonical+".backend" {
			return k, nil
		}
		names = append(names, k.name)
	}
	if strings.HasSuffix(canonical, "key") {
		return key{}, fmt.Errorf("unknown key %q; API keys are read only from the environment (see `ralplan doctor`)", name)
	}
	if strings.HasSuffix(canonical, "model") {
		return key{}, fmt.Errorf(`unknown key %q; a model follows its backend, as in backend = "claude:opus"`, name)
	}
	if near, ok := nearKey(canonical, names); ok {
		return key{}, fmt.Errorf("unknown key %q; did you mean %q?", name, near)
	}
	return key{}, fmt.Errorf("unknown key %q; the keys are %s", name, strings.Join(names, ", "))
}

// nearKey finds a key that is misspelt, or that stands under the wrong table.
func nearKey(name string, names []string) (string, bool) {
	if near, ok := text.Nearest(name, slices.Concat(names, Roles)); ok {
		return near, true
	}
	last := name[strings.LastIndexByte(name, '.')+1:]
	for _, candidate := range names {
		if strings.HasSuffix("."+candidate, "."+last) {
			return candidate, true
		}
	}
	return "", false
}

// setBackend clears the roles' backends, or `--backend ollama:MODEL` would still
// send code to a remote Critic that a forgotten file names.
func setBackend(s *Settings, value string) error {
	s.Backend = value
	for _, role := range Roles {
		s.Role(role).Backend = ""
	}
	return nil
}

func setBaseURL(s *Settings, value string) error {
	parsed, err := url.Parse(value)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return errors.New("want an address such as http://localhost:8080/v1")
	}
	if parsed.User != nil {
		return errors.New("the address holds a password; put the key in RALPLAN_API_KEY instead")
	}
	s.BaseURL = value
	return nil
}

func setBudget(s *Settings, value string) error {
	dollars, err := strconv.ParseFloat(strings.TrimPrefix(value, "$"), 64)
	if err != nil || dollars < 0 || math.IsNaN(dollars) || math.IsInf(dollars, 0) {
		return fmt.Errorf("want US dollars, such as 2.50, not %q", value)
	}
	s.Budget = dollars
	return nil
}

func setCount(target *int, value string, least, most int) error {
	count, err := strconv.Atoi(value)
	if err != nil || count < least || count > most {
		return fmt.Errorf("want a whole number from %d to %d, not %q", least, most, value)
	}
	*target = count
	return nil
}

func setDuration(target *time.Duration, value string) error {
	duration, err := time.ParseDuration(strings.ToLower(value))
	if err != nil || duration <= 0 {
		return fmt.Errorf(`want a time with its unit, such as "90s" or "15m", not %q`, value)
	}
	*target = duration
	return nil
}

func setEnv(s *Settings, value string) error {
	if strings.Contains(value, "=") {
		return errors.New(`want the names of variables without their values, such as ["DATABASE_URL"]`)
	}
	s.Execute.Env = words(value)
	return nil
}

// addGuidance keeps what earlier layers gave: a project adds to the user's guidance.
func addGuidance(role *Role, value string) error {
	if len(value) > maxGuidance {
		return fmt.Errorf("it is longer than the limit of %d KiB; shorten it", maxGuidance>>10)
	}
	role.Guidance = strings.TrimSpace(role.Guidance + "\n\n" + value)
	return nil
}

func words(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func (k key) takesList() bool {
	return k.name == "check.off" || k.name == "execute.env" || strings.HasSuffix(k.name, ".guidance")
}

func isTable(name string) bool {
	return slices.ContainsFunc(keys(), func(k key) bool { return strings.HasPrefix(k.name, strings.ToLower(name)+".") })
}

// Variables lists the environment variables that set a setting.
func Variables() (names []string) {
	for _, k := range keys() {
		names = append(names, k.variable())
	}
	return names
}
