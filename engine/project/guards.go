package project

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/stall"
	"github.com/typejig/typejig/internal/yamlfile"
)

// parsePercent reads 0% to 100%. It needs the sign, since 0.5 could mean either a half or half a percent.
func parsePercent(written string) (percent float64, isValid bool) {
	number, hasSign := strings.CutSuffix(strings.TrimSpace(written), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	return percent, hasSign && err == nil && percent >= 0 && percent <= 100
}

// misspelt is the error for a guard's value, which is a flag's if it stands in no file.
func misspelt(key string, written yamlfile.Text, takes string) error {
	if written.File == "" {
		return usagef("--%s takes %s, not %q", strings.ReplaceAll(key, "_", "-"), takes, written.Value)
	}
	return fmt.Errorf("%s: %s takes %s, not %q", written.Position, key, takes, written.Value)
}

func parseShrink(written yamlfile.Text) (*float64, error) {
	if written.Value == "" {
		return nil, nil
	}
	if percent, isValid := parsePercent(written.Value); isValid {
		return &percent, nil
	}
	return nil, misspelt("max_shrink", written, "a percentage from 0% to 100%, such as 50%")
}

func parseQuarantineLimit(written yamlfile.Text) (limit export.QuarantineLimit, err error) {
	percent, isPercent := parsePercent(written.Value)
	rows, err := strconv.ParseInt(strings.TrimSpace(written.Value), 10, 64)
	switch {
	case written.Value == "":
		return limit, nil
	case isPercent && percent > 0:
		return export.QuarantineLimit{Percent: percent}, nil
	case isPercent, err == nil && rows >= 0:
		return export.QuarantineLimit{Rows: &rows}, nil
	}
	return limit, misspelt("max_quarantined", written, "a number of rows such as 100, or a percentage such as 0.5%")
}

// maxShrink returns the limit for an export, given its entry's, or nil if there is none.
func (p *Project) maxShrink(own yamlfile.Text) *float64 {
	written := cmp.Or(yamlfile.Text{Value: p.settings.MaxShrink}, own, p.file.MaxShrink)
	limit, _ := parseShrink(written) // checkGuards has seen that it parses
	return limit
}

// checkGuards refuses a guard that is misspelt, wherever it stands, so that none is found to be off when it is needed.
func (p *Project) checkGuards() error {
	all := []exportOptions{{MaxShrink: p.file.MaxShrink}, {
		MaxShrink:      yamlfile.Text{Value: p.settings.MaxShrink},
		MaxQuarantined: yamlfile.Text{Value: p.settings.MaxQuarantined},
	}}
	for _, e := range p.file.Exports {
		all = slices.AppendSeq(append(all, e.Options), maps.Values(e.Tables))
	}
	for _, options := range all {
		if _, err := parseShrink(options.MaxShrink); err != nil {
			return err
		}
		if _, err := parseQuarantineLimit(options.MaxQuarantined); err != nil {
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
