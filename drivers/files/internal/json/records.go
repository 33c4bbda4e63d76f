package json

import "strings"

// FindRecords returns the path of the largest array of objects in a document, which may be cut off, or else "".
func FindRecords(document []byte) string {
	finder := recordsFinder{}
	finder.open(document, strict, lenient)
	if finder.PeekKind() == '{' {
		_ = finder.search(nil) // what was found before a fault still serves
	}
	return finder.best
}

type recordsFinder struct {
	Decoder
	best      string
	bestBytes int64
}

func (f *recordsFinder) search(path []string) error {
	_, err := f.ReadToken()
	for err == nil && f.PeekKind() == '"' {
		key, keyErr := f.ReadToken()
		if keyErr != nil {
			return keyErr
		}
		switch inner := append(path, key.String()); f.PeekKind() {
		case '{':
			err = f.search(inner)
		case '[':
			err = f.measure(inner)
		default:
			err = f.SkipValue()
		}
	}
	if err == nil {
		_, err = f.ReadToken()
	}
	return err
}

func (f *recordsFinder) measure(path []string) error {
	start := f.InputOffset()
	_, err := f.ReadToken()
	holdsObjects := f.PeekKind() == '{'
	for err == nil && f.PeekKind() != ']' {
		err = f.SkipValue()
	}
	if size := f.InputOffset() - start; holdsObjects && size > f.bestBytes {
		f.best, f.bestBytes = strings.Join(path, "."), size
	}
	if err == nil {
		_, err = f.ReadToken()
	}
	return err
}
