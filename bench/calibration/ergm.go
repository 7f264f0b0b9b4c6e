package calibration

func ergmCases() []Case { return nil }
