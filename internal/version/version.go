// Package version says which build this is.
package version

import "runtime/debug"

// release is set by scripts/release.
var release string

// String is the release, or else what the Go tool recorded of the source.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
