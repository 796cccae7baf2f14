package repo

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ralplan/internal/git"
)

const (
	linkMode     = "120000"
	maxLinkDepth = 8
)

// commit is the files as git stored them. No filter or converter touches them.
type commit struct {
	root string
	tree func() (*index, error)
}

func newCommit(root, rev string) commit {
	return commit{root, sync.OnceValues(func() (*index, error) {
		output, err := git.Run(context.Background(), root, "ls-tree", "-r", "-z", "--full-tree", rev)
		var entries []entry
		for _, line := range git.Fields(output) {
			about, name, _ := strings.Cut(line, "\t")
			if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
				entries = append(entries, entry{path: name, link: fields[0] == linkMode, blob: fields[2]})
			}
		}
		return newIndex(entries), err
	})}
}

func (c commit) list(context.Context) ([]entry, error) {
	tree, err := c.tree()
	return slices.Clone(tree.entries), err
}

func (c commit) has(name string) bool {
	tree, _ := c.tree()
	_, found := tree.find(name)
	return found || len(tree.under(name)) > 0
}

func (c commit) resolve(name string) (string, error) {
	tree, _ := c.tree()
	for range maxLinkDepth {
		if !c.has(name) {
			break
		}
		file, _ := tree.find(name)
		if !file.link {
			return name, nil
		}
		target, err := git.Run(context.Background(), c.root, "cat-file", "blob", file.blob)
		if err != nil {
			return "", err
		}
		if name = path.Join(path.Dir(name), target); path.IsAbs(target) || !fs.ValidPath(name) {
			return "", ErrOutside
		}
	}
	return "", fs.ErrNotExist
}

func (c commit) open(ctx context.Context) (reader, error) { return openBlobs(ctx, c.root) }

// blobReader asks one git process for object after object.
type blobReader struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	buffer   []byte
}

func openBlobs(ctx context.Context, root string) (reader, error) {
	cmd := git.Command(ctx, root, "cat-file", "--batch")
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &blobReader{cmd: cmd, requests: requests, replies: bufio.NewReaderSize(replies, 64<<10)}, nil
}

func (r *blobReader) read(file entry) ([]byte, error) {
	if _, err := io.WriteString(r.requests, file.blob+"\n"); err != nil {
		return nil, err
	}
	header, err := r.replies.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("git cannot read it: %w", err)
	}
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
	if err != nil {
		return nil, fmt.Errorf("this clone lacks its content: %w", fs.ErrNotExist)
	}
	if size > maxFileSize {
		_, _ = r.replies.Discard(size + 1) // a failure shows at the next read
		return nil, errTooLarge
	}
	r.buffer = slices.Grow(r.buffer[:0], size+1)[:size+1]
	_, err = io.ReadFull(r.replies, r.buffer)
	return r.buffer[:size], err
}

func (r *blobReader) close() {
	r.requests.Close()
	_ = r.cmd.Wait() // every read has reported its own failure
}
