package parquet

// An annotation says what a column's physical values mean. A file gives it as a
// logical type, as a legacy converted type, or both.
type annotation struct {
	meaning          meaning
	bits             int   // of an integer
	unit             unit  // of a time or a timestamp
	utc              bool  // the timestamp is an instant
	precision, scale int64 // of a decimal
}

// A meaning is an annotation without its parameters, named as messages show it.
type meaning string

const (
	unannotated meaning = ""
	isText      meaning = "STRING"
	isJSON      meaning = "JSON"
	isSigned    meaning = "INT"
	isUnsigned  meaning = "UINT"
	isFloat16   meaning = "FLOAT16"
	isDecimal   meaning = "DECIMAL"
	isDate      meaning = "DATE"
	isTime      meaning = "TIME"
	isTimestamp meaning = "TIMESTAMP"
	isInterval  meaning = "INTERVAL"
	isNull      meaning = "NULL"
	isList      meaning = "LIST"
	isMap       meaning = "MAP"
	isBSON      meaning = "BSON"
	isUUID      meaning = "UUID"
	isVariant   meaning = "VARIANT"
	isGeometry  meaning = "GEOMETRY"
)

// A unit is a member of the format's TimeUnit union.
type unit int16

const (
	millis unit = 1 + iota
	micros
	nanos
)

// logicalMeanings is indexed by the field ids of the LogicalType union.
var logicalMeanings = [...]meaning{
	1: isText, 2: isMap, 3: isList, 4: isText, 5: isDecimal, 6: isDate, 7: isTime, 8: isTimestamp,
	10: isUnsigned, 11: isNull, 12: isJSON, 13: isBSON, 14: isUUID, 15: isFloat16, 16: isVariant,
	17: isGeometry, 18: isGeometry,
}

// convertedTypes is indexed by the ConvertedType enumeration.
var convertedTypes = [...]annotation{
	0:  {meaning: isText},
	1:  {meaning: isMap},
	2:  {meaning: isMap},
	3:  {meaning: isList},
	4:  {meaning: isText},
	5:  {meaning: isDecimal},
	6:  {meaning: isDate},
	7:  {meaning: isTime, unit: millis},
	8:  {meaning: isTime, unit: micros},
	9:  {meaning: isTimestamp, unit: millis},
	10: {meaning: isTimestamp, unit: micros},
	11: {meaning: isUnsigned, bits: 8},
	12: {meaning: isUnsigned, bits: 16},
	13: {meaning: isUnsigned, bits: 32},
	14: {meaning: isUnsigned, bits: 64},
	15: {meaning: isSigned, bits: 8},
	16: {meaning: isSigned, bits: 16},
	17: {meaning: isSigned, bits: 32},
	18: {meaning: isSigned, bits: 64},
	19: {meaning: isJSON},
	20: {meaning: isBSON},
	21: {meaning: isInterval},
}

func convertedType(n int) annotation {
	if n >= len(convertedTypes) {
		return annotation{}
	}
	return convertedTypes[n]
}

// decodeLogicalType gives no annotation for a type from a later version of the
// format, which leaves the column its physical type.
func decodeLogicalType(d *thriftDecoder) (a annotation) {
	for member := range d.fields() {
		if member < 0 || int(member) >= len(logicalMeanings) {
			continue
		}
		a.meaning = logicalMeanings[member]
		for id := range d.fields() {
			switch {
			case a.meaning == isDecimal && id == 1:
				a.scale = d.int64()
			case a.meaning == isDecimal && id == 2:
				a.precision = d.int64()
			case a.meaning == isTimestamp && id == 1:
				a.utc = d.bool()
			case (a.meaning == isTimestamp || a.meaning == isTime) && id == 2:
				for u := range d.fields() {
					a.unit = unit(u)
				}
			case logicalMeanings[member] == isUnsigned && id == 1:
				a.bits = d.count()
			case a.meaning == isUnsigned && id == 2 && d.bool():
				a.meaning = isSigned
			}
		}
	}
	return a
}
