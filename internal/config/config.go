// Package config reads the settings: defaults, then the user's file, the
// project's file and the environment, each winning over the one before.
package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Roles are the roles that a model plays, in the order of their first turns.
var Roles = []string{"analyst", "planner", "architect", "critic"}

// Settings is everything that can be set.
type Settings struct {
	Backend                             string // for each role that names none; "" takes the first that is ready
	Analyst, Planner, Architect, Critic Role
	BaseURL                             string // of the compatible backend
	ContextWindow                       int    // tokens, for ollama and compatible; 0 asks the server
	MaxRounds                           int
	Budget                              float64       // US dollars; 0 is none
	Timeout                             time.Duration // of one turn
	Check                               Check
	Execute                             Execute
}

// Role is the settings of one role.
type Role struct{ Backend, Guidance string }

// Check is the settings of the plan checker.
type Check struct{ Off []string }

// Execute is the settings for carrying out a plan.
type Execute struct {
	Worker       string
	Workers      int
	Env          []string // names of further variables that a plan's commands may see
	CheckTimeout time.Duration
}

// Default returns the settings that hold when nothing is set.
func Default() Settings {
	return Settings{
		MaxRounds: 5,
		Timeout:   20 * time.Minute,
		Execute:   Execute{Workers: 3, CheckTimeout: 10 * time.Minute},
	}
}

// Role returns the settings of one of Roles, and nil for any other name.
func (s *Settings) Role(name string) *Role {
	switch name {
	case "analyst":
		return &s.Analyst
	case "planner":
		return &s.Planner
	case "architect":
		return &s.Architect
	case "critic":
		return &s.Critic
	}
	return nil
}

// Set lays one value over the settings, as a flag gives it. Set "backend"
// before the roles: it replaces the backends that earlier layers gave them.
func (s *Settings) Set(name, value string) error {
	k, err := findKey(name)
	if err != nil {
		return err
	}
	return k.set(s, value)
}

// UserFile is the path of the user's settings, or "" if there is no home.
func UserFile() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "ralplan", "config.toml")
}

// ProjectFile is the path of the settings of the project at root.
func ProjectFile(root string) string { return filepath.Join(root, ".omc", "ralplan.toml") }

// Load returns the settings for the project at root.
func Load(root string) (Settings, error) {
	s := Default()
	if err := s.applyFile(UserFile(), true); err != nil {
		return Settings{}, err
	}
	if err := s.applyFile(ProjectFile(root), false); err != nil {
		return Settings{}, err
	}
	for _, k := range keys() {
		if value := strings.TrimSpace(os.Getenv(k.variable())); value != "" {
			if err := k.set(&s, value); err != nil {
				return Settings{}, fmt.Errorf("%s: %w", k.variable(), err)
			}
		}
	}
	return s, nil
}
