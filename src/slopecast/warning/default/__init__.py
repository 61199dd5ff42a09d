"""The default method: a level needs motion that the station's own noise cannot explain."""
