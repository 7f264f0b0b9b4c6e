// Package notation reads and writes dates, numbers and missing values as people have them in tables.
package notation

// Missing reports whether the value is one of the usual marks for none.
func Missing(value string) bool {
	switch value {
	case "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None":
		return true
	}
	return false
}
