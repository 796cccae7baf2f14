//go:build unix

package proc

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"testing"
)

// start runs cmd until it prints a line. The pipe that it returns reaches its
// end only when every process that inherited it is gone.
func start(t *testing.T, cmd *exec.Cmd) io.Reader {
	t.Helper()
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { read.Close() })
	cmd.Stdout = write
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	write.Close()
	lines := bufio.NewReader(read)
	if _, err := lines.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestTheTreeEndsWithTheContext(t *testing.T) {
	const survivor = `sh -c 'echo ready; sleep 60; echo survived'`
	for name, test := range map[string]struct{ script, want string }{
		"a grandchild":            {survivor + " & wait", ""},
		"an orphan":               {"(" + survivor + " &); sleep 60", ""},
		"a group of its own":      {"set -m; " + survivor + " & wait", ""},
		"one that ignores a hint": {"trap '' TERM; " + survivor, ""},
		"one that tidies up":      {"trap 'echo tidied; exit' TERM; " + survivor + " & wait", "tidied\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			cmd := Command(ctx, "bash", "-c", test.script)
			output := start(t, cmd)
			cancel()
			if err := cmd.Wait(); err == nil {
				t.Error("a cancelled command reported success")
			}
			if rest, _ := io.ReadAll(output); string(rest) != test.want {
				t.Errorf("after the end it printed %q, want %q", rest, test.want)
			}
		})
	}
}

func TestAChildEndsWithUs(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a death signal")
	}
	if os.Getenv("PROC_TEST_PARENT") != "" {
		child := Command(t.Context(), "bash", "-c", "trap 'echo told; kill $!; exit' TERM; sleep 60 & echo ready; wait")
		child.Stdout = os.Stdout
		t.Fatal(child.Run())
	}
	parent := exec.Command(os.Args[0], "-test.run", t.Name())
	parent.Env = append(os.Environ(), "PROC_TEST_PARENT=1")
	output := start(t, parent)
	_ = parent.Process.Kill()
	_ = parent.Wait()
	if rest, _ := io.ReadAll(output); string(rest) != "told\n" {
		t.Errorf("the child printed %q, want it told to end", rest)
	}
}
