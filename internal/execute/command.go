package execute

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/shell"
)

// allowed is what a plan's commands see of the environment: where tools and
// their caches are, and how they speak. No pattern is wide enough for a token.
const allowed = `PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE LC_* TMPDIR TMP TEMP NO_COLOR XDG_*_HOME XDG_*_DIRS XDG_RUNTIME_DIR
	SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS HTTP_PROXY HTTPS_PROXY NO_PROXY
	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES*
	CC CXX AR CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH SDKROOT DEVELOPER_DIR
	GOROOT GOPATH GOBIN GOCACHE GOMODCACHE GOTMPDIR GOENV GOFLAGS GOPROXY GOPRIVATE GONOPROXY GOSUMDB GONOSUMDB GOTOOLCHAIN GOEXPERIMENT
	GOOS GOARCH GOMAXPROCS CGO_* CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN RUSTFLAGS
	NODE_PATH NODE_OPTIONS NVM_DIR NVM_BIN PNPM_HOME VOLTA_HOME BUN_INSTALL COREPACK_HOME NPM_CONFIG_CACHE NPM_CONFIG_PREFIX NPM_CONFIG_REGISTRY
	VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION PYTHONHOME PYTHONUTF8 PIP_INDEX_URL PIP_CACHE_DIR UV_INDEX_URL UV_CACHE_DIR
	JAVA_HOME MAVEN_HOME GRADLE_USER_HOME ANDROID_HOME DOTNET_ROOT GEM_HOME GEM_PATH RBENV_ROOT RBENV_VERSION
	ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR GIT_CONFIG_GLOBAL GIT_CONFIG_NOSYSTEM`

// environment is the allowed variables and the user's additions.
func (e *Execution) environment() []string {
	patterns := strings.Fields(allowed)
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		if fits(e.Env, name) {
			return false
		}
		// The address of a proxy or a registry may hold a password.
		return !fits(patterns, strings.ToUpper(name)) || strings.Contains(value, "://") && strings.Contains(value, "@")
	})
}

func fits(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// minSecret is the length below which a value is too common to hide.
const minSecret = 8

// redact hides secrets in a command's output, the values of the user's added variables among them.
func (e *Execution) redact(output string) string {
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); len(value) >= minSecret && fits(e.Env, name) {
			output = strings.ReplaceAll(output, value, "[$"+name+"]")
		}
	}
	return repo.Redact(output)
}

// command runs a line of the plan, and returns nil if it passes.
func (e *Execution) command(ctx context.Context, dir, what, line string) (*Failure, error) {
	result, err := shell.Command{Line: line, Dir: dir, Env: e.environment(), Timeout: e.CheckTimeout}.Run(ctx)
	if err != nil || result.OK() {
		return nil, err
	}
	return &Failure{Reason: what + " " + result.Ending() + ":", Command: line, Output: e.redact(result.Output)}, nil
}

func (e *Execution) setUp(ctx context.Context, dir string) (*Failure, error) {
	if e.plan.Draft.Verification.Setup == "" {
		return nil, nil
	}
	return e.command(ctx, dir, "Setup", e.plan.Draft.Verification.Setup)
}

// check runs the commands of all the criteria, whether or not one fails.
func (e *Execution) check(ctx context.Context, dir string, criteria []plan.Criterion) (checks []Check, err error) {
	for _, line := range commandsOf(criteria) {
		failure, err := e.command(ctx, dir, "A check", line)
		if err != nil {
			return nil, err
		}
		checks = append(checks, Check{Command: line, Passed: failure == nil, Failure: failure})
	}
	return checks, nil
}

func commandsOf(criteria []plan.Criterion) (commands []string) {
	for _, c := range criteria {
		if c.Run != "" && !slices.Contains(commands, c.Run) {
			commands = append(commands, c.Run)
		}
	}
	return commands
}

// uncheckedOf returns the criteria that only reading can check.
func uncheckedOf(criteria []plan.Criterion) (unchecked []string) {
	for _, c := range criteria {
		if c.Run == "" {
			unchecked = append(unchecked, c.DoneWhen)
		}
	}
	return unchecked
}
