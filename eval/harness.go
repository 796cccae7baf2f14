package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"ralplan/internal/config"
	"ralplan/internal/planning"
	"ralplan/internal/repo"
	"ralplan/internal/store"
)

// harness gives each case a folder and one run in it.
type harness struct {
	work     string
	wanted   *regexp.Regexp
	flags    []planning.Flag
	attempts []*attempt
}

// attempt is a case, driven as far as it goes.
type attempt struct {
	name, folder string
	report       planning.Report
	err          error
}

// setup fills a case's empty folder, and says what to run there.
type setup func(ctx context.Context, folder string) (planning.Request, error)

// try starts or resumes a case. A case that fails does not stop the others.
func (h *harness) try(ctx context.Context, name string, prepare setup) *attempt {
	// Models see the folder's name, so it must not be the case's.
	opaque := fmt.Sprintf("%.4x", sha256.Sum256([]byte(name)))
	a := &attempt{name: name, folder: filepath.Join(h.work, opaque)}
	a.report, a.err = h.drive(ctx, a.folder, prepare)
	h.attempts = append(h.attempts, a)
	return a
}

func (h *harness) drive(ctx context.Context, folder string, prepare setup) (planning.Report, error) {
	runs, err := store.Open(folder).Runs()
	if err != nil {
		return planning.Report{}, err
	}
	var request planning.Request
	if len(runs) == 0 {
		// An interrupted setup may have left half a checkout.
		if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o755)); err != nil {
			return planning.Report{}, err
		}
		if request, err = prepare(ctx, folder); err != nil {
			return planning.Report{}, err
		}
	}
	r, err := repo.Open(folder)
	if err != nil {
		return planning.Report{}, err
	}
	settings, err := config.Load(r.Root())
	if err != nil {
		return planning.Report{}, err
	}
	driver := planning.New(r, settings)
	driver.Flags = h.flags
	if len(runs) == 0 {
		return driver.Start(ctx, request)
	}
	return driver.Resume(ctx, runs[0])
}

func (h *harness) failures() error {
	var failures []error
	for _, a := range h.attempts {
		if a.err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", a.name, a.err))
		}
	}
	return errors.Join(failures...)
}

// unfinished says why an attempt has no score yet, or is empty.
func (a *attempt) unfinished() string {
	switch status := a.report.Status; {
	case a.err != nil:
		return "failed"
	case status.Resumable(), status == planning.Cancelled:
		return string(status)
	}
	return ""
}
