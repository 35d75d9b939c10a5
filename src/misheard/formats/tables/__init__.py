"""Files whose values have names: tables, spreadsheets and JSON."""
