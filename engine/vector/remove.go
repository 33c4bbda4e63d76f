package vector

// Remove takes out the values whose place in gone is set, and closes the gaps. Their rejects go with them.
func (v *Vector) Remove(gone []bool) {
	v.removeRejects(gone)
	v.Null = without(v.Null, gone)
	switch v.storage {
	case inInts:
		v.Ints = without(v.Ints, gone)
	case inFloats:
		v.Floats = without(v.Floats, gone)
	case inWide:
		v.Wide = without(v.Wide, gone)
	case inBytes:
		v.Bytes = without(v.Bytes, v.removeRuns(gone))
	case inList:
		v.Children[0].Remove(v.removeRuns(gone))
	case inStruct:
		for _, field := range v.Children {
			field.Remove(gone)
		}
	}
}

func without[T any](values []T, gone []bool) []T {
	kept := values[:0]
	for i, value := range values {
		if !gone[i] {
			kept = append(kept, value)
		}
	}
	return kept
}

// removeRuns takes values out of Offsets, and returns which of their bytes or elements must go too.
func (v *Vector) removeRuns(gone []bool) (within []bool) {
	within = make([]bool, v.Offsets[len(gone)])
	kept, start := v.Offsets[:1], int32(0)
	for i, isGone := range gone {
		end := v.Offsets[i+1]
		if !isGone {
			kept = append(kept, kept[len(kept)-1]+end-start)
		}
		for e := start; isGone && e < end; e++ {
			within[e] = true
		}
		start = end
	}
	v.Offsets = kept
	return within
}

func (v *Vector) removeRejects(gone []bool) {
	kept := v.Rejects[:0]
	passed, removed := 0, 0
	for _, reject := range v.Rejects {
		for ; passed < reject.Row; passed++ {
			if gone[passed] {
				removed++
			}
		}
		if !gone[reject.Row] {
			reject.Row -= removed
			kept = append(kept, reject)
		}
	}
	v.Rejects = kept
}
