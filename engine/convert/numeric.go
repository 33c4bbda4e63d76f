package convert

import (
	"bytes"
	"fmt"
	"math"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/locale"
	"github.com/typejig/typejig/internal/number"
)

func numberSyntax(settings schema.Conversion) (*number.Syntax, error) {
	options := number.Options{
		Decimal: settings.DecimalSymbol, Grouping: settings.GroupingSymbol,
		Currency: settings.CurrencySymbol, Lenient: settings.Lenient,
	}
	if settings.Locale != "" {
		in, err := locale.Parse(settings.Locale)
		if err != nil {
			return nil, badLocale(err)
		}
		decimal, grouping := in.Symbols()
		if options.Decimal == "" && options.Grouping != decimal {
			options.Decimal = decimal
		}
		if options.Grouping == "" && options.Decimal != grouping {
			options.Grouping = grouping
		}
	}
	if _, err := number.NewSyntax(options); err != nil {
		return nil, settingError("bad_setting", "decimal_symbol", "%v", err)
	}
	options.Mask = settings.Mask
	syntax, err := number.NewSyntax(options)
	if err != nil {
		return nil, badMask(settings.Mask, err)
	}
	return syntax, nil
}

// numberFitter appends a number as one type.
type numberFitter func(n *number.Number, out *vector.Vector) *problem

func numberParser(t schema.Type, syntax *number.Syntax) parser {
	var fit numberFitter
	switch {
	case t.Kind == schema.Decimal:
		fit = decimalFitter(t)
	case t.Kind.IsFloat():
		fit = floatFitter(t.Kind)
	default:
		fit = integerFitter(t.Kind)
	}
	notNumber := &problem{
		reason: fmt.Sprintf("is not a number that %s holds", t),
		fix:    "set locale, mask or null_values to suit it, or type: string",
	}
	var n number.Number
	return func(text []byte, out *vector.Vector) *problem {
		if syntax.Parse(text, &n) {
			return fit(&n, out)
		}
		special, ok := parseSpecialFloat(text)
		switch {
		case ok && t.Kind.IsFloat():
			out.AppendFloat(special)
			return nil
		case ok && math.IsInf(special, 0):
			n.SetLargest(schema.MaxPrecision+1, 0)
			n.Negative = special < 0
			return fit(&n, out)
		}
		return notNumber
	}
}

func parseSpecialFloat(text []byte) (float64, bool) {
	text, negative := bytes.CutPrefix(text, []byte("-"))
	switch {
	case bytes.EqualFold(text, []byte("nan")):
		return math.NaN(), !negative
	case !bytes.EqualFold(text, []byte("infinity")) && !bytes.EqualFold(text, []byte("inf")):
		return 0, false
	case negative:
		return math.Inf(-1), true
	}
	return math.Inf(1), true
}

func decimalFitter(t schema.Type) numberFitter {
	const tooManyDigits = "has more digits %s the point than %s holds"
	tooFine := &problem{reason: fmt.Sprintf(tooManyDigits, "after", t), fix: "raise scale", near: true}
	tooLarge := &problem{reason: fmt.Sprintf(tooManyDigits, "before", t), fix: "raise precision", near: true}
	return func(n *number.Number, out *vector.Vector) (p *problem) {
		if n.Round(t.Scale) {
			p = tooFine
		}
		if n.WholeDigits() > t.Precision-t.Scale {
			n.SetLargest(t.Precision, t.Scale)
			p = tooLarge
		}
		if t.Precision > vector.MaxSmallPrecision {
			out.AppendWide(n.Wide(t.Scale))
			return p
		}
		magnitude, _ := n.Magnitude(t.Scale)
		out.AppendInt(signed(magnitude, n.Negative))
		return p
	}
}

func signed(magnitude uint64, negative bool) int64 {
	if negative {
		return int64(-magnitude)
	}
	return int64(magnitude)
}

var largestInteger = map[schema.Kind]uint64{
	schema.Int8: math.MaxInt8, schema.Int16: math.MaxInt16, schema.Int32: math.MaxInt32,
	schema.Int64: math.MaxInt64, schema.Uint64: math.MaxUint64,
}

func integerFitter(kind schema.Kind) numberFitter {
	notWhole := &problem{reason: "is not a whole number", fix: "choose a decimal type", near: true}
	outOfRange := &problem{reason: "is outside the range of " + string(kind), fix: "choose a wider type", near: true}
	above := largestInteger[kind]
	below := above + 1 // wraps to 0 for uint64, as it should
	return func(n *number.Number, out *vector.Vector) (p *problem) {
		if n.Round(0) {
			p = notWhole
		}
		limit := above
		if n.Negative {
			limit = below
		}
		magnitude, fits := n.Magnitude(0)
		if !fits || magnitude > limit {
			magnitude, p = limit, outOfRange
		}
		out.AppendInt(signed(magnitude, n.Negative))
		return p
	}
}

func floatWidth(kind schema.Kind) int {
	if kind == schema.Float32 {
		return 32
	}
	return 64
}

func inexactFloat(kind schema.Kind) *problem {
	return &problem{reason: "would be rounded in " + string(kind), fix: "choose a decimal or a wider type", near: true}
}

func floatFitter(kind schema.Kind) numberFitter {
	width, inexact := floatWidth(kind), inexactFloat(kind)
	return func(n *number.Number, out *vector.Vector) *problem {
		f, keeps := n.Float(width)
		out.AppendFloat(f)
		if !keeps {
			return inexact
		}
		return nil
	}
}

func floatToFloat(to schema.Kind) step {
	if to == schema.Float64 {
		return copier(schema.Type{Kind: to})
	}
	inexact := inexactFloat(to)
	return func(in *vector.Vector, i int, out *vector.Vector) *problem {
		f := in.Floats[i]
		if math.IsNaN(f) || math.IsInf(f, 0) {
			out.AppendFloat(f)
			return nil
		}
		narrow := float64(float32(max(-math.MaxFloat32, min(f, math.MaxFloat32))))
		out.AppendFloat(narrow)
		if narrow != f {
			return inexact
		}
		return nil
	}
}
