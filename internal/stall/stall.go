// Package stall notices a peer that has gone silent.
package stall

import (
	"context"
	"fmt"
	"time"

	"github.com/typejig/typejig/engine/export"
)

// WarnEvery is how much silence earns a warning.
const WarnEvery = time.Minute

// Policy says what to do about silence. The zero value waits and says nothing.
type Policy struct {
	// Timeout, if set, is the silence after which a peer counts as lost.
	Timeout time.Duration
	Warn    func(message string)
}

type policyKey struct{}

// With returns a context whose connections and buckets follow a policy from when they are opened.
func With(ctx context.Context, policy Policy) context.Context {
	return context.WithValue(ctx, policyKey{}, policy)
}

// From returns a context's policy.
func From(ctx context.Context) Policy {
	policy, _ := ctx.Value(policyKey{}).(Policy)
	return policy
}

// Warnf passes a warning on, if anyone listens.
func (p Policy) Warnf(format string, args ...any) {
	if p.Warn != nil {
		p.Warn(fmt.Sprintf(format, args...))
	}
}

// Lost is the error for a peer that was silent for too long.
func Lost(peer string, silence time.Duration) error {
	const advice = "if it is only slow, give a longer --stall-timeout"
	return fmt.Errorf("%s %w for %s: %s", peer, export.ErrSilent, silence, advice)
}
