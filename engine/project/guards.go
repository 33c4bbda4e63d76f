package project

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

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
		return nil, usagef("--max-shrink "+advice, written.Value)
	}
	return nil, fmt.Errorf("%s: max_shrink "+advice, written.Position, written.Value)
}

// maxShrink returns the limit for an export, given its entry's, or nil if there is none.
func (p *Project) maxShrink(own yamlfile.Text) *float64 {
	written := cmp.Or(yamlfile.Text{Value: p.settings.MaxShrink}, own, p.file.MaxShrink)
	limit, _ := parseShrink(written) // checkGuards has seen that it parses
	return limit
}

// checkGuards refuses a guard that is misspelt, wherever it stands, so that none is found to be off when it is needed.
func (p *Project) checkGuards() error {
	limits := []yamlfile.Text{{Value: p.settings.MaxShrink}, p.file.MaxShrink}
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
		return 0, usagef("--stall-timeout takes a time such as 90s or 10m, not %q", written)
	}
	return timeout, nil
}

// watched returns the context in which to open a database or a bucket.
func (p *Project) watched(ctx context.Context) context.Context {
	warn := func(message string) { p.onEvent(Warned{Message: message}) }
	return stall.With(ctx, stall.Policy{Timeout: p.stallTimeout, Warn: warn})
}
