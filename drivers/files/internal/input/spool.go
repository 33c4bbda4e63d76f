package input

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/typejig/typejig/internal/grace"
)

// spool is a temporary folder for copies of what cannot be read twice. They are kept as they came, compressed or not.
type spool struct {
	mu     sync.Mutex
	folder string
	pipes  []*pipe
}

func (s *spool) create() (file *os.File, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folder == "" {
		if s.folder, err = os.MkdirTemp("", "typejig-"); err != nil {
			return nil, err
		}
	}
	return os.CreateTemp(s.folder, "input-")
}

func (s *spool) remove() (err error) {
	for _, p := range s.pipes {
		err = errors.Join(err, p.source.Close(), p.copy.Close())
	}
	s.pipes = nil
	return errors.Join(err, os.RemoveAll(s.folder))
}

func (s *spool) copy(source io.Reader) (packed, error) {
	file, err := s.create()
	if err != nil {
		return packed{}, err
	}
	_, err = io.Copy(file, source)
	return onDisk(file.Name()), errors.Join(err, file.Close())
}

// follow copies a pipe only as far as it is read, so that one with a fault is refused before it fills the disk.
func (s *spool) follow(source io.ReadCloser) (packed, error) {
	file, err := s.create()
	if err != nil {
		return packed{}, errors.Join(err, source.Close())
	}
	p := &pipe{source: source, copy: file}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pipes = append(s.pipes, p)
	return packed{open: func(ctx context.Context) (io.ReadCloser, error) {
		return io.NopCloser(&pipeReader{ctx: ctx, pipe: p}), nil
	}}, nil
}

// pipe is a stream, and the copy of what it has given so far.
type pipe struct {
	mu     sync.Mutex
	source io.ReadCloser
	copy   *os.File
	size   int64
	err    error
}

// extend copies more, unless the copy reaches past an offset already.
func (p *pipe) extend(offset int64) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if offset == p.size && p.err == nil {
		var copied int64
		copied, p.err = io.CopyN(p.copy, p.source, 4*StretchBytes)
		p.size += copied
	}
	if offset < p.size {
		return nil
	}
	return p.err
}

type pipeReader struct {
	ctx    context.Context
	pipe   *pipe
	offset int64
}

func (r *pipeReader) Read(into []byte) (int, error) {
	for {
		n, err := r.pipe.copy.ReadAt(into, r.offset)
		r.offset += int64(n)
		if n > 0 || len(into) == 0 {
			return n, nil
		}
		if !errors.Is(err, io.EOF) {
			return 0, err
		}
		// A pipe may block for good, and Ctrl-C must still work.
		offset := r.offset
		if err := grace.Await(r.ctx, func() error { return r.pipe.extend(offset) }); err != nil {
			return 0, err
		}
	}
}
