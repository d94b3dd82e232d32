#!/bin/sh
echo "listening on $port, forwarding to $upstream"
