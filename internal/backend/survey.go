package backend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"ralplan/internal/agent/api"
	"ralplan/internal/config"
)

// Survey is the state of every backend, and who would play each role.
type Survey struct {
	Backends []State
	Cast     Cast
	Problem  error // why no run could start
}

// State says whether a backend is ready, and if not, how to mend it.
type State struct {
	Name   string `json:"name"`
	Ready  bool   `json:"ready"`
	Detail string `json:"detail"`
}

// Inspect looks at every backend. It sends nothing to a model, so it knows that
// a key is set, but not that it is valid.
func Inspect(ctx context.Context, s config.Settings) Survey {
	c := newChooser(s)
	var survey Survey
	survey.Cast, survey.Problem = c.cast(ctx, config.Roles)
	for _, kind := range Kinds {
		detail, err := c.inspect(ctx, kind, survey.Cast)
		if err != nil {
			detail = err.Error()
			if survey.Problem == nil && len(survey.Cast.modelsOf(kind)) > 0 {
				survey.Problem = notReady(kind, err)
			}
		}
		survey.Backends = append(survey.Backends, State{kind, err == nil, detail})
	}
	return survey
}

func (c *chooser) inspect(ctx context.Context, kind string, cast Cast) (detail string, err error) {
	s := specOf(kind)
	err = c.open(ctx, s)
	route := c.opened[s].route
	switch kind {
	case "anthropic", "openai":
		return fmt.Sprintf("a key is set for %s; the default model is %s", route, s.model), err
	case "ollama":
		return inspectOllama(ctx, cast.modelsOf(kind))
	case "compatible":
		return fmt.Sprintf("compatible:MODEL goes to %s", route), err
	case Host:
		return "your own agent answers, through `ralplan next` and `ralplan submit`", nil
	}
	return route, err
}

func inspectOllama(ctx context.Context, wanted []string) (string, error) {
	if _, err := exec.LookPath("ollama"); err != nil && os.Getenv("OLLAMA_HOST") == "" && len(wanted) == 0 {
		return "", errors.New("not installed; install Ollama, or set OLLAMA_HOST")
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	models, err := api.OllamaModels(ctx)
	if err != nil {
		return "", err
	}
	for _, name := range wanted {
		if !slices.ContainsFunc(models, func(m api.OllamaModel) bool { return m.Is(name) }) {
			return "", fmt.Errorf("it has no model %s; run `ollama pull %[1]s`", name)
		}
	}
	if len(models) == 0 {
		return "", errors.New("it has no model; run `ollama pull MODEL`")
	}
	var names []string
	for _, m := range models {
		names = append(names, m.Name)
	}
	return "running, with " + strings.Join(names, ", "), nil
}

// modelsOf lists, role by role, the models that a backend is cast with.
func (c Cast) modelsOf(kind string) (models []string) {
	for _, role := range config.Roles {
		if playing, model, _ := strings.Cut(c.Players[role].Spec, ":"); playing == kind {
			models = append(models, model)
		}
	}
	return models
}
