package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ralplan/internal/backend"
	"ralplan/internal/config"
	"ralplan/internal/repo"
	"ralplan/internal/setup"
	"ralplan/internal/text"
)

func newDoctor(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Show which backends are ready, and how to mend the others",
		Long: `Show which backends are ready, who would play each role, and how to mend the
rest. It also checks the hosts that ralplan is set up in. It sends nothing to a
model, and exits 1 if no run could start.`,
		Example: "  ralplan doctor\n  RALPLAN_CRITIC=codex ralplan doctor",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			root := repo.FindRoot(dir)
			settings, err := config.Load(root)
			if err != nil {
				return err
			}
			survey := backend.Inspect(cmd.Context(), settings)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			report := newDiagnosis(root, survey)
			if err := result(a, report, report.show); err != nil || report.Ready {
				return err
			}
			return errNo
		},
	}
}

type diagnosis struct {
	Ready    bool              `json:"ready"`
	Problem  string            `json:"problem,omitempty"`
	Backends []backend.State   `json:"backends"`
	Roles    map[string]string `json:"roles"`
	Notices  []string          `json:"notices,omitempty"`
	Settings []settingsFile    `json:"settings"`
	Hosts    []setup.State     `json:"hosts"`
}

type settingsFile struct {
	Scope  string `json:"scope"`
	Path   string `json:"path"`
	Exists bool   `json:"exists"`
}

func newDiagnosis(root string, survey backend.Survey) diagnosis {
	d := diagnosis{Ready: survey.Problem == nil, Backends: survey.Backends, Roles: map[string]string{}, Notices: survey.Cast.Notices}
	d.Hosts = setup.Inspect(root)
	if errors.Is(survey.Problem, backend.ErrNoneReady) {
		d.Problem = "no backend is ready; mend one, or try `ralplan demo`"
	} else if survey.Problem != nil {
		d.Problem = survey.Problem.Error()
	}
	for role, player := range survey.Cast.Players {
		d.Roles[role] = player.Spec
	}
	for _, file := range []settingsFile{{Scope: "user", Path: config.UserFile()}, {Scope: "project", Path: config.ProjectFile(root)}} {
		_, err := os.Stat(file.Path)
		file.Exists = err == nil
		d.Settings = append(d.Settings, file)
	}
	return d
}

func (d diagnosis) show(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	line := func(format string, args ...any) { fmt.Fprintln(table, text.Printable(fmt.Sprintf(format, args...))) }
	either := func(condition bool, yes, no string) string {
		if condition {
			return yes
		}
		return no
	}
	line("Backends")
	for _, state := range d.Backends {
		line("  %s\t%s\t%s", state.Name, either(state.Ready, "ready", "no"), state.Detail)
	}
	if len(d.Roles) > 0 {
		line("\nRoles")
		for _, role := range config.Roles {
			line("  %s\t%s", role, d.Roles[role])
		}
	}
	line("\nSettings")
	for _, file := range d.Settings {
		line("  %s\t%s%s", file.Scope, file.Path, either(file.Exists, "", " (none)"))
	}
	line("\nHosts")
	for _, state := range d.Hosts {
		line("  %s\t%s\t%s", state.Host, state.Scope, cmp.Or(strings.Join(state.Problems, "\n\t\t"), "ready"))
	}
	if len(d.Hosts) == 0 {
		line("  none; to plan from inside your agent: ralplan setup claude|codex|cursor")
	}
	line("")
	for _, notice := range d.Notices {
		line("%s", notice)
	}
	line("%s", either(d.Ready, `Ready. Next: ralplan "the change that you have in mind"`, "No run can start: "+d.Problem))
}
