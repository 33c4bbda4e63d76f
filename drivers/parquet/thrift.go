package parquet

import (
	"context"
	"errors"
	"io"
	"iter"

	"github.com/apache/thrift/lib/go/thrift"
)

var errNotThrift = damaged(errors.New("its metadata is malformed"))

// thriftReader reads the parts of the metadata that arrow-go keeps to itself. It keeps the first error, after
// which it finds no more fields.
type thriftReader struct {
	protocol *thrift.TCompactProtocol
	err      error
}

// thriftField begins a struct's field. Its value comes next.
type thriftField struct {
	id   int16
	kind thrift.TType
}

// newThriftReader reads no further ahead than it is asked to.
func newThriftReader(in io.Reader) *thriftReader {
	return &thriftReader{protocol: thrift.NewTCompactProtocolConf(&thrift.StreamTransport{Reader: in}, nil)}
}

// check reports whether all has gone well so far.
func (r *thriftReader) check(err error) bool {
	if err != nil && r.err == nil {
		r.err = errNotThrift
		if transport, failed := errors.AsType[thrift.TTransportException](err); failed && transport.Err() != nil {
			r.err = transport.Err()
		}
	}
	return r.err == nil
}

func (r *thriftReader) integer(field thriftField) int32 {
	if field.kind != thrift.I32 {
		r.check(errNotThrift)
	}
	n, err := r.protocol.ReadI32(context.Background())
	r.check(err)
	return n
}

// count reads a field that cannot be negative.
func (r *thriftReader) count(field thriftField) int32 {
	n := r.integer(field)
	if n < 0 {
		r.check(errNotThrift)
	}
	return max(n, 0)
}

func (r *thriftReader) truth() bool {
	truth, err := r.protocol.ReadBool(context.Background())
	return r.check(err) && truth
}

// fields goes through a struct. The caller reads or skips each value.
func (r *thriftReader) fields() iter.Seq[thriftField] {
	return func(yield func(thriftField) bool) {
		ctx := context.Background()
		_, err := r.protocol.ReadStructBegin(ctx)
		for r.check(err) {
			var field thriftField
			_, field.kind, field.id, err = r.protocol.ReadFieldBegin(ctx)
			if !r.check(err) || field.kind == thrift.STOP || !yield(field) {
				break
			}
		}
		r.check(r.protocol.ReadStructEnd(ctx))
	}
}

// length begins a list.
func (r *thriftReader) length() int {
	_, length, err := r.protocol.ReadListBegin(context.Background())
	r.check(err)
	return length
}

// skip passes over a field's value.
func (r *thriftReader) skip(field thriftField) {
	r.check(r.protocol.Skip(context.Background(), field.kind))
}
