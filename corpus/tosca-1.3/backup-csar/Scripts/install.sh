#!/bin/sh
echo "$schedule backup --keep $keep" | crontab -
