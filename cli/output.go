package cli

import (
	"cmp"
	"io"
	"sync"

	"github.com/typejig/typejig/internal/serverurl"
)

// output is where all that a command prints leaves the process. It hides passwords, wherever they were given,
// and remembers a write that failed, so that the command can finish its work and fail afterwards.
type output struct {
	to      io.Writer
	secrets *serverurl.Secrets

	mu  sync.Mutex
	err error
}

func (o *output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, err := io.WriteString(o.to, o.secrets.Hide(string(text)))
	o.err = cmp.Or(o.err, err)
	return len(text), nil
}

// Unwrap lets a report find out whether it is printed on a terminal.
func (o *output) Unwrap() io.Writer { return o.to }

func (o *output) failure() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.err
}
