// Package option spells the options that a message names. The library writes one in
// backquotes, as in "use `samples` 99 or more". What faces the command line, which
// includes reports and the gRPC schema's messages, writes it as a flag.
package option

import "regexp"

// Each pattern first matches text in double quotes, which is the user's and stays as it is.
const quoted, name = `"(?:[^"\\]|\\.)*"|`, `([a-z][a-z0-9]*(?:-[a-z0-9]+)*)`

var (
	inBackquotes = regexp.MustCompile(quoted + "(?:^|[ ('])(`" + name + "`)")
	asFlag       = regexp.MustCompile(quoted + `(?:^|[ ('])(--` + name + `)`)
)

// Flags respells the options in a message of the library as flags.
func Flags(message string) string { return respell(inBackquotes, message, "--", "") }

// Names undoes Flags.
func Names(message string) string { return respell(asFlag, message, "`", "`") }

func respell(pattern *regexp.Regexp, message, before, after string) (respelled string) {
	done := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(message, -1) {
		if at[2] >= 0 {
			respelled += message[done:at[2]] + before + message[at[4]:at[5]] + after
			done = at[3]
		}
	}
	return respelled + message[done:]
}
