package project

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/stall"
	"github.com/typejig/typejig/internal/yamlfile"
)

// parseShrink reads a percentage. It needs its sign, since 0.5 could mean either a half or half a percent.
func parseShrink(written yamlfile.Text) (*float64, error) {
	if written.Value == "" {
		return nil, nil
	}
	number, isPercent := strings.CutSuffix(strings.TrimSpace(written.Value), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if isPercent && err == nil && percent >= 0 && percent <= 100 {
		return &percent, nil
	}
	const advice = "takes a percentage from 0%% to 100%%, such as 50%%, not %q"
	if written.File == "" {
		return nil, Usagef("--max-shrink "+advice, written.Value)
	}
	return nil, fmt.Errorf("%s: max_shrink "+advice, written.Position, written.Value)
}

// maxShrink returns the limit for an export with the given options, or nil. Read has seen that it parses.
func (p *Project) maxShrink(options exportOptions) *float64 {
	limit, _ := parseShrink(cmp.Or(yamlfile.Text{Value: p.flags.MaxShrink}, options.MaxShrink, p.file.MaxShrink))
	return limit
}

// checkGuards refuses a guard that is misspelt, wherever it stands, so that none is found to be off when it is needed.
func (p *Project) checkGuards() error {
	limits := []yamlfile.Text{{Value: p.flags.MaxShrink}, p.file.MaxShrink}
	for _, e := range p.file.Exports {
		limits = append(limits, e.Options.MaxShrink)
		for _, own := range e.Tables {
			limits = append(limits, own.MaxShrink)
		}
	}
	for _, limit := range limits {
		if _, err := parseShrink(limit); err != nil {
			return err
		}
	}
	return nil
}

func parseStallTimeout(written string) (time.Duration, error) {
	timeout, err := time.ParseDuration(cmp.Or(written, "0"))
	if err != nil || timeout < 0 {
		return 0, Usagef("--stall-timeout takes a time such as 90s or 10m, not %q", written)
	}
	return timeout, nil
}

// watched returns the context in which to open a database or a bucket.
func (p *Project) watched(ctx context.Context) context.Context {
	return stall.With(ctx, stall.Policy{Timeout: p.stallTimeout, Warn: func(message string) { p.warn("", "%s", message) }})
}

// CheckStrictly returns what --strict has against an export.
func (e *Export) CheckStrictly() error {
	if len(e.Findings) > 0 {
		return fmt.Errorf("--strict fails on the warning %s", e.Findings[0].Code)
	}
	for _, m := range e.Layout.Columns {
		if m.Fidelity == schema.Lossy || m.Fidelity == schema.Unsupported {
			return fmt.Errorf("--strict fails on the %s column %q", m.Fidelity, m.Name)
		}
	}
	return nil
}
