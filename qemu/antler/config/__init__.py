"""What a run is configured by: options, boards, chips and a LiteX SoC's description."""
