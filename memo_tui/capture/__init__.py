"""Turning what people and agents say into memories: functions over text, with no writing."""
