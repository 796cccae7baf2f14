package planning

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"reflect"

	"ralplan/internal/agent"
	"ralplan/internal/backend"
	"ralplan/internal/config"
	"ralplan/internal/consensus"
	"ralplan/internal/store"
)

// plays reports whether any role has a backend of some kind.
func plays(casting store.Casting, ofKind func(spec string) bool) bool {
	for _, player := range casting.Players {
		if ofKind(player.Spec) {
			return true
		}
	}
	return false
}

// Hosted reports whether the user's own agent plays a role, and so also puts the questions.
func Hosted(casting store.Casting) bool {
	return plays(casting, func(spec string) bool { return spec == backend.Host })
}

func (d *Driver) withFlags(settings config.Settings) (config.Settings, error) {
	for _, flag := range d.Flags {
		if err := settings.Set(flag.Name, flag.Value); err != nil {
			return settings, fmt.Errorf("--%s: %w", flag.Name, err)
		}
	}
	return settings, nil
}

// cast finds a player for each role of a job.
func (s *session) cast(ctx context.Context, settings config.Settings, job consensus.Job) (store.Casting, error) {
	var names []string
	for _, role := range job.Roles() {
		names = append(names, string(role))
	}
	chosen, err := s.Choose(ctx, settings, names...)
	if err != nil {
		return store.Casting{}, err
	}
	for _, notice := range chosen.Notices {
		s.Watcher.Log(notice)
	}
	casting := store.Casting{Players: map[consensus.Role]store.Player{}, BaseURL: settings.BaseURL, Budget: settings.Budget, Timeout: settings.Timeout}
	s.agents = map[consensus.Role]agent.Agent{}
	for name, player := range chosen.Players {
		casting.Players[consensus.Role(name)] = store.Player{Spec: player.Spec, Fallback: player.Fallback}
		s.agents[consensus.Role(name)] = player.Agent
	}
	return casting, nil
}

// recast brings back the players of a resumed run, except where a flag names others.
func (s *session) recast(ctx context.Context) error {
	if s.journal.End != nil || s.journal.State.Phase == consensus.Done {
		return nil
	}
	before, job := s.journal.Casting, s.journal.State.Terms.Job
	settings, err := s.withFlags(castAs(s.Settings, before))
	if err != nil {
		return err
	}
	casting, err := s.cast(ctx, settings, job)
	if err != nil {
		return err
	}
	for role, player := range casting.Players {
		if earlier := before.Players[role]; player.Spec == earlier.Spec && player.Fallback == "" {
			casting.Players[role] = earlier
		}
	}
	if reflect.DeepEqual(casting, before) {
		return nil
	}
	return s.journal.Append(store.Entry{Casting: &casting})
}

// CastAs gives the driver's new runs the players and limits of an earlier one,
// except where a flag names others.
func (d *Driver) CastAs(run *store.Run) {
	// The players of a replay are no backend.
	if backend.Known(run.Casting.Players[consensus.Planner].Spec) {
		d.Settings = castAs(d.Settings, run.Casting)
	}
}

// SettingsFor returns the settings, flags included, for more work on a plan. One
// that was made on the user's own server stays there: taking the first backend
// that is ready would send its code somewhere else.
func (d *Driver) SettingsFor(planPath string) (config.Settings, error) {
	name, err := filepath.Rel(d.Repo.Root(), planPath)
	if err != nil || d.Settings.Backend != "" {
		return d.withFlags(d.Settings)
	}
	runs, _ := d.Store.RunsOf(filepath.ToSlash(name))
	if len(runs) > 0 && plays(runs[0].Casting, backend.SelfHosted) {
		return d.withFlags(castAs(d.Settings, runs[0].Casting))
	}
	return d.withFlags(d.Settings)
}

func castAs(settings config.Settings, before store.Casting) config.Settings {
	settings.Budget, settings.Timeout = before.Budget, before.Timeout
	// A journal can arrive in a clone, so it never chooses a remote address for a key.
	if isLoopback(before.BaseURL) {
		settings.BaseURL = before.BaseURL
	}
	for _, role := range consensus.Planning.Roles() {
		if player, played := before.Players[role]; played {
			settings.Role(string(role)).Backend = player.Spec
		}
	}
	return settings
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}
