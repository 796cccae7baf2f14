package repo

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	maxWorkers = 8
	// batchSize files in a row go to one worker, as they mostly share a folder.
	batchSize = 64
)

func workers() int { return min(runtime.GOMAXPROCS(0), maxWorkers) }

// Scan calls visit, from several goroutines, for each of paths that is a listed
// text file, with its place in paths. Once visit returns false the scan winds
// down, but every earlier file is still visited.
//
// The bytes are not redacted and last only for the call: they are for counting,
// never for showing.
func (r *Repo) Scan(ctx context.Context, paths []string, visit func(i int, data []byte) bool) error {
	x, err := r.index()
	if err != nil {
		return err
	}
	var next atomic.Int64
	var enough atomic.Bool
	var group errgroup.Group
	for range min(workers(), len(paths)/batchSize+1) {
		group.Go(func() error {
			reader, err := r.source.open(ctx)
			if err != nil {
				return err
			}
			defer reader.close()
			for !enough.Load() && ctx.Err() == nil {
				from := int(next.Add(batchSize)) - batchSize
				if from >= len(paths) {
					break
				}
				for i := from; i < min(from+batchSize, len(paths)); i++ {
					file, found := x.find(paths[i])
					if !found || file.link {
						continue
					}
					if data, err := readText(reader, file); err == nil && !visit(i, data) {
						enough.Store(true)
					}
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
