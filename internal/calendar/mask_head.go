package calendar

// head is the start of a strict mask, as far as every character has a fixed place:
// "yyyy-MM-dd HH:mm:ss" of most masks. Reading by place is twice as fast as by token.
type head struct {
	size    int
	symbols []symbol
	pairs   []digitPair
	parts   partSet
}

type symbol struct {
	at   int
	want byte
}

// digitPair is two digits of a part. A year has two pairs.
type digitPair struct {
	at   int
	part part
}

// cutHead takes the leading tokens that have a fixed width.
func cutHead(tokens []token) (h head, rest []token) {
	for i, t := range tokens {
		switch {
		case t.part == literal:
			for _, want := range []byte(t.text) {
				h.symbols = append(h.symbols, symbol{at: h.size, want: want})
				h.size++
			}
		case t.part == year && t.least == 4, t.part > year && t.part <= second && t.least == 2 && t.most == 2:
			for range t.least / 2 {
				h.pairs = append(h.pairs, digitPair{at: h.size, part: t.part})
				h.size += 2
			}
			h.parts |= 1 << t.part
		default:
			return h, tokens[i:]
		}
	}
	return h, nil
}

func (h *head) read(text []byte, r *reading) (rest []byte, ok bool) {
	if len(text) < h.size {
		return nil, false
	}
	for _, s := range h.symbols {
		if text[s.at] != s.want {
			return nil, false
		}
	}
	for _, p := range h.pairs {
		tens, ones := text[p.at]-'0', text[p.at+1]-'0'
		if tens > 9 || ones > 9 {
			return nil, false
		}
		r.values[p.part] = r.values[p.part]*100 + int(tens*10+ones)
	}
	r.seen = h.parts
	return text[h.size:], true
}
