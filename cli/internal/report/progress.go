package report

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
)

// How often a terminal and a log hear of progress.
const (
	barInterval = 200 * time.Millisecond
	logInterval = 10 * time.Second
)

// Progress shows a run's rows, rate and time left.
type Progress struct {
	rows atomic.Int64
	stop chan struct{}

	mu sync.Mutex
	// bar is nil for a log.
	bar *progressbar.ProgressBar
	// logged are the rows of the log's last line.
	logged int64
}

// StartProgress takes the rows that are expected, which may be wrong or 0.
func StartProgress(w io.Writer, expected int64) *Progress {
	p, interval := &Progress{stop: make(chan struct{})}, logInterval
	if IsTerminal(w) {
		most := expected
		if expected == 0 {
			most = -1
		}
		interval = barInterval
		p.bar = progressbar.NewOptions64(most,
			progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(20),
			progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("rows"))
	}
	go func() {
		started, ticker := time.Now(), time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				p.show(w, expected, time.Since(started))
			case <-p.stop:
				return
			}
		}
	}()
	return p
}

func (p *Progress) show(w io.Writer, expected int64, elapsed time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	rows := p.rows.Load()
	if p.bar != nil {
		if expected > 0 && rows >= p.bar.GetMax64() { // the estimate was low, and a full bar would stop
			p.bar.ChangeMax64(rows + rows/10)
		}
		_ = p.bar.Set64(rows)
		return
	}
	rate := float64(rows) / elapsed.Seconds()
	line := fmt.Sprintf("progress: %s, %s a second", Count(rows, "row"), humanize.Comma(int64(rate)))
	if rows == p.logged { // an estimate would be made up
		line = fmt.Sprintf("progress: still %s", Count(rows, "row"))
	} else if rows > 0 && rows < expected {
		line += fmt.Sprintf(", about %s left", time.Duration(float64(expected-rows)/rate)*time.Second)
	}
	p.logged = rows
	fmt.Fprintln(w, line)
}

// Add counts rows. It is safe for concurrent use.
func (p *Progress) Add(rows int64) { p.rows.Add(rows) }

// Stop removes the bar.
func (p *Progress) Stop() {
	p.stop <- struct{}{}
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// Around returns a writer that is safe for concurrent use, and keeps its lines clear of the bar.
func (p *Progress) Around(w io.Writer) io.Writer { return aroundBar{p, w} }

type aroundBar struct {
	*Progress
	out io.Writer
}

func (a aroundBar) Write(text []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.bar != nil {
		_ = a.bar.Clear()
	}
	return a.out.Write(text)
}
