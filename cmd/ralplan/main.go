// Command ralplan argues a plan to consensus before any code changes.
package main

import (
	"os"

	"ralplan/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
