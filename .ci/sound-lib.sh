# start_null_sink FOLDER: starts a private sound server that plays to nothing, and sets `sound_server` to its process.
start_null_sink() {
    install pulseaudio pulseaudio-utils
    pulseaudio -n --exit-idle-time=-1 --use-pid-file=no -L "module-null-sink rate=44100" \
        -L "module-native-protocol-unix socket=$1/pulse auth-anonymous=1" 2>/dev/null &
    sound_server=$!
    export PULSE_SERVER=unix:$1/pulse
}
