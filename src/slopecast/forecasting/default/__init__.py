"""The default model: a filtered trend, the usual season and the response to water, blended."""
