package calibration

func spatialCases() []Case { return nil }
