package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ralplan/internal/guide"
	"ralplan/internal/host"
	"ralplan/internal/planning"
	"ralplan/internal/proc"
	"ralplan/internal/text"
)

const pollInterval = time.Second

// advance has a process of its own drive the run, so that neither a call's time
// limit nor the end of the conversation costs a turn. It waits as long as it may.
func (c *call) advance(ctx context.Context, id string, flags []planning.Flag) (string, error) {
	report, err := planning.Describe(c.driver.Repo, id)
	if err != nil {
		return "", err
	}
	if report.Status == planning.Waiting && len(flags) == 0 {
		return c.handOver(ctx, id)
	}
	var ended <-chan error
	if report.Source.End == nil && !c.driver.Store.Busy(id) {
		if ended, err = c.startDriver(id, flags); err != nil {
			return "", err
		}
	}
	timeUp := time.After(time.Until(c.deadline))
	for tick, shown := 1, ""; ended != nil || c.driver.Store.Busy(id); tick++ {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-timeUp:
			run, err := c.driver.Store.Load(id)
			if err != nil {
				return "", err
			}
			return c.withNotes(guide.StillRunning(run)), nil
		case err := <-ended:
			if ended = nil; err != nil {
				c.Log(err.Error())
			}
		case <-time.After(pollInterval):
			shown = c.showProgress(ctx, id, tick, shown)
		}
	}
	return c.report(id)
}

// handOver reports a turn that is the host's. A driver would only write a brief that nobody reads.
func (c *call) handOver(ctx context.Context, id string) (string, error) {
	journal, err := c.driver.Store.Acquire(ctx, id)
	if err != nil {
		return "", err
	}
	if err := errors.Join(journal.Publish(), journal.Close()); err != nil {
		return "", err
	}
	return c.report(id)
}

func (c *call) report(id string) (string, error) {
	next, err := guide.Next(c.driver.Repo, c.Host, id)
	return c.withNotes(next), err
}

func (c *call) withNotes(report string) string {
	return strings.Join(append([]string{report}, c.notes...), "\n")
}

func (c *call) keepAddress(id string, flags []planning.Flag) {
	for _, flag := range flags {
		if "--"+flag.Name == host.AddressFlag {
			c.addresses.Store(id, flag.Value)
		}
	}
}

// startDriver runs `ralplan resume`. The channel gets any failure that came too early for the journal.
func (c *call) startDriver(id string, flags []planning.Flag) (<-chan error, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	args := []string{"resume", id, "--json"}
	for _, flag := range flags {
		if flag.Name != "max-rounds" { // fixed when the run started
			args = append(args, "--"+flag.Name+"="+flag.Value)
		}
	}
	if address, ok := c.addresses.Load(id); ok {
		args = append(args, host.AddressFlag+"="+address.(string))
	}
	cmd := proc.Detached(self, args...)
	// Progress goes nowhere: on a pipe, it would end the process once we are gone.
	var output bytes.Buffer
	cmd.Dir, cmd.Stdout = c.driver.Repo.Root(), &output
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() {
		err := cmd.Wait()
		var result struct{ Error string }
		switch {
		case json.Unmarshal(output.Bytes(), &result) != nil:
			ended <- fmt.Errorf("the process that drives the run failed: %w", err)
		case result.Error != "":
			ended <- errors.New(result.Error)
		default:
			ended <- nil
		}
	}()
	return ended, nil
}

// showProgress tells the host what the run is doing, if that is not what it last showed.
func (c *call) showProgress(ctx context.Context, id string, tick int, shown string) string {
	token := c.request.Params.GetProgressToken()
	if token == nil {
		return ""
	}
	run, err := c.driver.Store.Load(id)
	if err != nil {
		return shown
	}
	line := guide.UnderWay(run)
	if answered := len(run.Answered()); len(run.Turns) > answered {
		if lookups := run.Turns[answered].Lookups; len(lookups) > 0 {
			line += ": " + text.Printable(text.Line(lookups[len(lookups)-1].String()))
		}
	}
	if line != shown {
		_ = c.request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: float64(tick), Message: line})
	}
	return line
}
